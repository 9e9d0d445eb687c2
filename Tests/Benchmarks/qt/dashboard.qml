import QtQuick
import QtQuick.Shapes
import "spread.js" as Spread

Item {
    component Turn: NumberAnimation { from: 0; to: 360; loops: Animation.Infinite }

    Grid {
        x: 20; y: 20; columns: 10; spacing: 10

        Repeater {
            model: 100

            Rectangle {
                required property int index

                width: 138; height: 95; radius: 10; color: "#2a3040"
                Text { text: `Sensor ${parent.index}`; x: 12; y: 12; font.pixelSize: 16; color: "#9aa4b8" }
                Text {
                    text: Spread.between(0, 1000, parent.index, 0).toFixed(1)
                    x: 12; y: 46; font.pixelSize: 28; color: "white"
                }
            }
        }
    }
    Rectangle {
        x: 1710; y: 296; width: 200; height: 8; transformOrigin: Item.Left
        color: "#ff5040"; antialiasing: true
        Turn on rotation { duration: 2000 }
    }
    Shape {
        x: 1650; y: 700; width: 120; height: 120
        Turn on rotation { duration: 1000 }

        ShapePath {
            fillColor: "transparent"; strokeColor: "#40c0ff"; strokeWidth: 10; capStyle: ShapePath.RoundCap
            PathSvg { path: "M 115 60 A 55 55 0 1 1 60 5" }
        }
    }
}

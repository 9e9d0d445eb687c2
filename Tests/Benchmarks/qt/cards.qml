import QtQuick
import "spread.js" as Spread

Item {
    component Sway: SequentialAnimation {
        id: sway
        property real low
        property real high
        property int trip

        loops: Animation.Infinite
        NumberAnimation { from: sway.low; to: sway.high; duration: sway.trip; easing.type: Easing.InOutSine }
        NumberAnimation { from: sway.high; to: sway.low; duration: sway.trip; easing.type: Easing.InOutSine }
    }

    Repeater {
        model: 60

        Rectangle {
            id: card
            required property int index

            x: 22 + 177 * (index % 10); width: 280; height: 160; radius: 16
            gradient: Gradient {
                GradientStop { position: 0; color: Qt.hsla(card.index / 60, 0.7, 0.6) }
                GradientStop { position: 1; color: Qt.hsla(card.index / 60, 0.7, 0.3) }
            }
            Sway on y {
                low: 12 + 172 * Math.floor(card.index / 10); high: low + 20
                trip: Spread.between(800, 1600, card.index, 0)
            }
            Sway on scale { low: 0.95; high: 1.05; trip: Spread.between(800, 1600, card.index, 1) }

            // A ready-made picture is Qt's cheapest shadow.
            BorderImage {
                source: "shadow.png"
                x: -12; y: -8; z: -1; width: card.width + 24; height: card.height + 24
                border.left: 40; border.top: 40; border.right: 40; border.bottom: 40
            }
            Text { text: `Card ${card.index}`; x: 20; y: 20; font.pixelSize: 24; color: "white" }
        }
    }
}

import QtQuick
import "spread.js" as Spread

Item {
    property alias count: boxes.model

    Repeater {
        id: boxes

        Rectangle {
            id: box
            required property int index

            width: 24; height: 24; radius: 6; opacity: 0.8
            color: Qt.hsla(index % 12 / 12, 0.7, 0.6)

            // Written out, because components or more properties would cost Qt time and memory.
            SequentialAnimation on x {
                loops: Animation.Infinite
                NumberAnimation {
                    from: Spread.between(0, 1896, box.index, 0); to: Spread.between(0, 1896, box.index, 1)
                    duration: Spread.between(2000, 4000, box.index, 4); easing.type: Easing.InOutSine
                }
                NumberAnimation {
                    from: Spread.between(0, 1896, box.index, 1); to: Spread.between(0, 1896, box.index, 0)
                    duration: Spread.between(2000, 4000, box.index, 4); easing.type: Easing.InOutSine
                }
            }
            SequentialAnimation on y {
                loops: Animation.Infinite
                NumberAnimation {
                    from: Spread.between(0, 1056, box.index, 2); to: Spread.between(0, 1056, box.index, 3)
                    duration: Spread.between(2000, 4000, box.index, 4); easing.type: Easing.InOutSine
                }
                NumberAnimation {
                    from: Spread.between(0, 1056, box.index, 3); to: Spread.between(0, 1056, box.index, 2)
                    duration: Spread.between(2000, 4000, box.index, 4); easing.type: Easing.InOutSine
                }
            }
            NumberAnimation on rotation {
                loops: Animation.Infinite
                from: box.index % 90; to: box.index % 90 + 360; duration: Spread.between(1500, 4000, box.index, 5)
            }
        }
    }
}

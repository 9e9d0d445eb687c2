import QtQuick

Item {
    Repeater {
        model: 15

        Image {
            id: cover
            required property int index

            source: `cover-${index}.jpg`
            x: 20 + 370 * (index % 5); y: 10 + 330 * Math.floor(index / 5)
            transform: Rotation {
                origin: Qt.vector3d(200, 200, 0); axis: Qt.vector3d(0, 1, 0)
                NumberAnimation on angle {
                    loops: Animation.Infinite
                    from: 24 * cover.index; to: 24 * cover.index + 360; duration: 4000
                }
            }
        }
    }
}

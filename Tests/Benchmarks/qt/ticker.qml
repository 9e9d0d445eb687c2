import QtQuick

Item {
    Image { source: "photo.jpg"; smooth: false }
    Rectangle { y: 1000; width: 1920; height: 80; color: Qt.rgba(0, 0, 0, 0.8) }
    Text {
        text: "Ferries to the islands leave from pier four until the harbour bridge reopens  ***  Fog at dawn  ***  ".repeat(2)
        y: 1014; font.pixelSize: 44; color: "white"
        NumberAnimation on x { loops: Animation.Infinite; from: 0; to: -1920; duration: 8000 }
    }
}

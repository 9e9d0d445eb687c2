import QtQuick

// All rows exist from the start. A ListView would spend time on making them as they come into view.
Flickable {
    width: 1920; height: 1080; contentHeight: rows.height; pixelAligned: true
    NumberAnimation on contentY { loops: Animation.Infinite; from: 0; to: 2500; duration: 10000 }

    Column {
        id: rows

        Repeater {
            model: 60

            Rectangle {
                required property int index

                width: 1920; height: 60; color: index % 2 ? "#1c202b" : "#2a3040"
                Text {
                    text: `Flight LM ${100 + parent.index} to the islands is boarding at gate ${parent.index % 9 + 1}`
                    x: 24; y: 12; font.pixelSize: 30; color: "white"
                }
                Text { text: `${10 + parent.index % 12}:15`; x: 1780; y: 12; font.pixelSize: 30; color: "#9aa4b8" }
            }
        }
    }
}

import QtQuick

Item {
    component Endless: NumberAnimation { loops: Animation.Infinite }

    Image {
        source: "photo.jpg"
        Endless on scale { from: 1.05; to: 1.2; duration: 4000 }
    }
    Image {
        source: "next-photo.jpg"
        Endless on scale { from: 1.2; to: 1.05; duration: 4000 }
        Endless on opacity { from: 0.1; to: 0.9; duration: 4000 }
    }
}

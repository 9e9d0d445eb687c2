import QtQuick
import QtQuick.Particles

ParticleSystem {
    id: sparks

    // An ImageParticle draws at most 16,383 particles, so the 20,000 come in halves.
    component Half: Item {
        id: half
        property string name
        property ParticleSystem system

        ImageParticle { system: half.system; groups: [half.name]; source: "spark.png"; entryEffect: ImageParticle.None }
        Emitter {
            system: half.system; group: half.name
            x: 100; y: 100; width: 1720; height: 880
            size: 8; emitRate: 5000; lifeSpan: 2000; startTime: 2000
            velocity: AngleDirection { magnitude: 35; magnitudeVariation: 10; angleVariation: 180 }
        }
    }

    Half { name: "first"; system: sparks }
    Half { name: "second"; system: sparks }
}

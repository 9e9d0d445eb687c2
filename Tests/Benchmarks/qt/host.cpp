// Shows a QML file off screen, on a clock that moves only when told to. Usage: host FILE WIDTH HEIGHT
//
// It answers each line of its input with one line:
//   draw N      draws N frames to completion, 1/60 s apart; answers with the milliseconds of each animation step
//   play S      draws for S seconds, and sleeps between frames as for a 60 Hz display; answers with their number
//   save PATH   writes the last frame as an image
#include <QAnimationDriver>
#include <QElapsedTimer>
#include <QGuiApplication>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLFramebufferObject>
#include <QOpenGLFunctions>
#include <QQmlComponent>
#include <QQmlEngine>
#include <QQuickGraphicsDevice>
#include <QQuickItem>
#include <QQuickRenderControl>
#include <QQuickRenderTarget>
#include <QQuickWindow>
#include <chrono>
#include <iostream>
#include <memory>
#include <thread>

class ManualClock : public QAnimationDriver {
  qint64 ticks = 0;

public:
  qint64 elapsed() const override { return ticks * 1000 / 60; }
  void tick() {
    ticks++;
    advance();
  }
};

struct Backend {
  QQuickRenderControl control;
  QQuickWindow window{&control};

  virtual ~Backend() = default;
  virtual void draw() = 0;
  virtual QImage picture() = 0;
};

class SoftwareBackend : public Backend {
  QImage pixels;

public:
  explicit SoftwareBackend(QSize size) : pixels(size, QImage::Format_RGB32) {
    window.setRenderTarget(QQuickRenderTarget::fromPaintDevice(&pixels));
  }
  void draw() override {
    control.sync();
    control.render();
  }
  QImage picture() override { return pixels; }
};

class GLESBackend : public Backend {
  QOpenGLContext context;
  QOffscreenSurface surface;
  std::unique_ptr<QOpenGLFramebufferObject> target;

public:
  explicit GLESBackend(QSize size) {
    surface.create();
    if (!context.create() || !context.makeCurrent(&surface)) qFatal("cannot make an OpenGL ES context");
    target = std::make_unique<QOpenGLFramebufferObject>(size);
    window.setGraphicsDevice(QQuickGraphicsDevice::fromOpenGLContext(&context));
    if (!control.initialize()) qFatal("cannot start the scene graph");
    window.setRenderTarget(QQuickRenderTarget::fromOpenGLTexture(target->texture(), size));
  }
  void draw() override {
    control.beginFrame();
    control.sync();
    control.render();
    control.endFrame();
    context.functions()->glFinish();
  }
  QImage picture() override {
    context.makeCurrent(&surface);
    return target->toImage();
  }
};

static Backend *makeBackend(QSize size) {
  if (qEnvironmentVariable("QT_QUICK_BACKEND") == "software") return new SoftwareBackend(size);
  QQuickWindow::setGraphicsApi(QSGRendererInterface::OpenGL);
  return new GLESBackend(size);
}

// Returns the milliseconds before drawing began, which is what Lamina's simulateMs covers.
static double nextFrame(ManualClock &clock, Backend &backend) {
  QElapsedTimer timer;
  timer.start();
  QCoreApplication::processEvents();
  clock.tick();
  backend.control.polishItems();
  const double milliseconds = timer.nsecsElapsed() / 1e6;
  backend.draw();
  return milliseconds;
}

static int play(double seconds, ManualClock &clock, Backend &backend) {
  using namespace std::chrono;
  const auto start = steady_clock::now();
  int frames = 0;
  for (; steady_clock::now() - start < duration<double>(seconds); frames++) {
    nextFrame(clock, backend);
    std::this_thread::sleep_until(start + duration<double>((frames + 1) / 60.0));
  }
  return frames;
}

int main(int count, char **arguments) {
  if (count != 4) qFatal("usage: host FILE WIDTH HEIGHT");
  const QSize size(atoi(arguments[2]), atoi(arguments[3]));
  QSurfaceFormat gles2;
  gles2.setRenderableType(QSurfaceFormat::OpenGLES);
  gles2.setVersion(2, 0);
  QSurfaceFormat::setDefaultFormat(gles2);
  QGuiApplication application(count, arguments);
  ManualClock clock;
  clock.install();

  Backend &backend = *makeBackend(size);
  backend.window.resize(size);
  backend.window.contentItem()->setSize(size);
  backend.window.setColor(qEnvironmentVariable("BACKGROUND"));

  QQmlEngine engine;
  QQmlComponent file(&engine, QString(arguments[1]));
  auto scene = qobject_cast<QQuickItem *>(file.create());
  if (!scene) qFatal("%s", qUtf8Printable(file.errorString()));
  scene->setParentItem(backend.window.contentItem());

  for (std::string verb, operand; std::cin >> verb >> std::ws && std::getline(std::cin, operand);) {
    if (verb == "draw") {
      for (int left = std::stoi(operand); left > 0; left--) std::cout << nextFrame(clock, backend) << ' ';
    } else if (verb == "play") {
      std::cout << play(std::stod(operand), clock, backend);
    } else if (verb != "save" || !backend.picture().save(QString::fromStdString(operand), nullptr, 90)) {
      qFatal("cannot %s %s", verb.c_str(), operand.c_str());
    }
    std::cout << std::endl;
  }
  // Taking a large scene apart would take longer than measuring it.
  std::_Exit(0);
}

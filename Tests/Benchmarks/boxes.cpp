// Box2D alone, as the yardstick for boxes.py: drops the boxes on standard input into a bin, and prints the CPU seconds
// that the steps took and the mean height at which the boxes end.
// Input: width height side steps, then x y angle for each box, in points.
#include <box2d/box2d.h>

#include <ctime>
#include <iostream>

int main() {
  const float metre = 100;
  float width, height, side;
  int steps;
  std::cin >> width >> height >> side >> steps;

  b2World world(b2Vec2(0, 10));
  b2BodyDef definition;
  b2Vec2 corners[] = {{0, 0}, {0, height / metre}, {width / metre, height / metre}, {width / metre, 0}};
  b2ChainShape bin;
  bin.CreateLoop(corners, 4);
  world.CreateBody(&definition)->CreateFixture(&bin, 0)->SetFriction(0.3f);

  // Inset as Lamina's are, so that both piles have the same contacts.
  b2PolygonShape box;
  box.SetAsBox((side / 2 - 0.75f) / metre, (side / 2 - 0.75f) / metre);
  definition.type = b2_dynamicBody;
  int count = 0;
  for (float x, y; std::cin >> x >> y >> definition.angle; count++) {
    definition.position.Set(x / metre, y / metre);
    world.CreateBody(&definition)->CreateFixture(&box, 1)->SetFriction(0.3f);
  }

  std::clock_t start = std::clock();
  for (int step = 0; step < steps; step++) world.Step(1.0f / 120, 8, 3);
  double seconds = double(std::clock() - start) / CLOCKS_PER_SEC;

  double sum = 0;
  for (b2Body *body = world.GetBodyList(); body; body = body->GetNext()) sum += body->GetPosition().y * metre;
  std::cout << seconds << " " << sum / count << "\n";
}

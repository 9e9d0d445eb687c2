#include "physics.h"

#include <box2d/box2d.h>

struct PhysicsBody {
  b2Body *body;
  void *owner;
  bool isBoundary = true;
  float friction = 0, restitution = 0, bounceThreshold = 0;
};

namespace {

b2Vec2 vector(PhysicsVector v) { return {v.x, v.y}; }
PhysicsVector vector(b2Vec2 v) { return {v.x, v.y}; }

PhysicsBody &bodyOf(b2Fixture *shape) {
  return *reinterpret_cast<PhysicsBody *>(shape->GetBody()->GetUserData().pointer);
}

struct ShapeCounter final : b2QueryCallback {
  b2Vec2 point;
  int count = 0, most = 0;

  bool ReportFixture(b2Fixture *shape) override {
    count += shape->TestPoint(point);
    return count < most;
  }
};

// Box2D keeps the least length of a distance joint above zero, which stops a body dead as it passes the anchor.
struct SlackJoint : b2DistanceJoint {
  static void allowPassing(b2Joint *joint) {
    static_cast<b2DistanceJoint *>(joint)->*(&SlackJoint::m_minLength) = -1e6f;
  }
};

template <typename Definition> Definition define(PhysicsBody *a, PhysicsBody *b, const PhysicsJointPlan &plan) {
  Definition definition;
  definition.bodyA = a->body;
  definition.bodyB = b->body;
  definition.localAnchorA = vector(plan.anchorA);
  definition.localAnchorB = vector(plan.anchorB);
  definition.collideConnected = plan.bodiesCollide;
  return definition;
}

b2Joint *createJoint(b2World *world, PhysicsBody *a, PhysicsBody *b, const PhysicsJointPlan &plan) {
  switch (plan.kind) {
  case PhysicsJointKindWeld: {
    auto weld = define<b2WeldJointDef>(a, b, plan);
    weld.referenceAngle = plan.referenceAngle;
    return world->CreateJoint(&weld);
  }
  case PhysicsJointKindHinge: {
    auto hinge = define<b2RevoluteJointDef>(a, b, plan);
    hinge.referenceAngle = plan.referenceAngle;
    hinge.enableLimit = plan.limited;
    hinge.lowerAngle = plan.lower;
    hinge.upperAngle = plan.upper;
    hinge.enableMotor = plan.frictionTorque > 0;
    hinge.maxMotorTorque = plan.frictionTorque;
    return world->CreateJoint(&hinge);
  }
  case PhysicsJointKindSlider: {
    auto slider = define<b2PrismaticJointDef>(a, b, plan);
    slider.referenceAngle = plan.referenceAngle;
    slider.localAxisA = vector(plan.axisA);
    slider.enableLimit = plan.limited;
    slider.lowerTranslation = plan.lower;
    slider.upperTranslation = plan.upper;
    return world->CreateJoint(&slider);
  }
  default: {
    auto link = define<b2DistanceJointDef>(a, b, plan);
    link.length = link.minLength = plan.length;
    link.maxLength = plan.kind == PhysicsJointKindSpring ? 1e6f : plan.length;
    link.stiffness = plan.stiffness;
    link.damping = plan.damping;
    b2Joint *joint = world->CreateJoint(&link);
    if (plan.kind != PhysicsJointKindRod) SlackJoint::allowPassing(joint);
    return joint;
  }
  }
}

}  // namespace

struct PhysicsWorld final : b2ContactFilter, b2ContactListener {
  b2World world{b2Vec2(0, 0)};
  PhysicsFilter filter;
  PhysicsTouch touch;

  PhysicsWorld(PhysicsFilter filter, PhysicsTouch touch) : filter(filter), touch(touch) {
    world.SetContactFilter(this);
    world.SetContactListener(this);
  }

  bool ShouldCollide(b2Fixture *a, b2Fixture *b) override { return filter(bodyOf(a).owner, bodyOf(b).owner); }

  void BeginContact(b2Contact *contact) override {
    b2WorldManifold manifold;
    contact->GetWorldManifold(&manifold);
    b2Vec2 middle = 0.5f * (manifold.points[0] + manifold.points[contact->GetManifold()->pointCount - 1]);
    touch(bodyOf(contact->GetFixtureA()).owner, bodyOf(contact->GetFixtureB()).owner, true, vector(middle));
  }

  void EndContact(b2Contact *contact) override {
    touch(bodyOf(contact->GetFixtureA()).owner, bodyOf(contact->GetFixtureB()).owner, false, {0, 0});
  }

  // A boundary has no surface of its own: it takes the friction of what touches it. Box2D always lists edges first.
  void PreSolve(b2Contact *contact, const b2Manifold *) override {
    const PhysicsBody &a = bodyOf(contact->GetFixtureA()), &b = bodyOf(contact->GetFixtureB());
    contact->SetFriction(a.isBoundary ? b.friction : b2MixFriction(a.friction, b.friction));
    contact->SetRestitution(b2MixRestitution(a.restitution, b.restitution));
    contact->SetRestitutionThreshold(b2Max(a.bounceThreshold, b.bounceThreshold));
  }
};

PhysicsWorld *physics_world_create(PhysicsFilter filter, PhysicsTouch touch) { return new PhysicsWorld(filter, touch); }
void physics_world_destroy(PhysicsWorld *world) { delete world; }
void physics_world_step(PhysicsWorld *world, float seconds) { world->world.Step(seconds, 8, 3); }
int physics_world_contact_count(PhysicsWorld *world) { return world->world.GetContactCount(); }

int physics_world_count_shapes(PhysicsWorld *world, PhysicsVector point, int most) {
  ShapeCounter counter;
  counter.point = vector(point);
  counter.most = most;
  world->world.QueryAABB(&counter, b2AABB{counter.point, counter.point});
  return counter.count;
}

PhysicsBody *physics_body_create(PhysicsWorld *world) {
  auto *body = new PhysicsBody{};
  b2BodyDef definition;
  definition.userData.pointer = reinterpret_cast<uintptr_t>(body);
  body->body = world->world.CreateBody(&definition);
  return body;
}

void physics_body_set_owner(PhysicsBody *body, void *owner) { body->owner = owner; }

void physics_body_destroy(PhysicsBody *body) {
  body->body->GetWorld()->DestroyBody(body->body);
  delete body;
}

void physics_body_clear_shapes(PhysicsBody *body) {
  while (b2Fixture *shape = body->body->GetFixtureList()) body->body->DestroyFixture(shape);
}

void physics_body_add_circle(PhysicsBody *body, float radius) {
  b2CircleShape circle;
  circle.m_radius = radius;
  body->body->CreateFixture(&circle, 0);
}

// Filled in directly, because b2PolygonShape::Set welds near corners and then asserts that enough are left.
void physics_body_add_polygon(PhysicsBody *body, const PhysicsVector *corners, int count, float skin) {
  b2PolygonShape polygon;
  polygon.m_radius = skin;
  polygon.m_count = count;
  for (int i = 0; i < count; i++) {
    polygon.m_vertices[i] = vector(corners[i]);
    polygon.m_normals[i] = b2Cross(vector(corners[(i + 1) % count]) - vector(corners[i]), 1.0f);
    polygon.m_normals[i].Normalize();
    polygon.m_centroid += (1.0f / count) * polygon.m_vertices[i];
  }
  body->body->CreateFixture(&polygon, 0);
}

void physics_body_add_edge(PhysicsBody *body, const PhysicsVector *points, float skin) {
  b2EdgeShape edge;
  edge.SetOneSided(vector(points[0]), vector(points[1]), vector(points[2]), vector(points[3]));
  edge.m_radius = skin;
  body->body->CreateFixture(&edge, 0);
}

void physics_body_refilter(PhysicsBody *body) {
  for (b2Fixture *shape = body->body->GetFixtureList(); shape; shape = shape->GetNext()) shape->Refilter();
}

void physics_body_set_matter(PhysicsBody *body, PhysicsMatter matter) {
  body->isBoundary = false;
  body->friction = matter.friction;
  body->restitution = matter.restitution;
  body->body->SetType(matter.anchored ? b2_staticBody : b2_dynamicBody);
  body->body->SetFixedRotation(matter.inertia == 0);
  body->body->SetLinearDamping(matter.damping);
  body->body->SetAngularDamping(matter.spinDamping);
  b2MassData mass{matter.mass, b2Vec2(0, 0), matter.inertia};
  body->body->SetMassData(&mass);
}

void physics_body_set_enabled(PhysicsBody *body, bool enabled) { body->body->SetEnabled(enabled); }
void physics_body_set_awake(PhysicsBody *body, bool awake) { body->body->SetAwake(awake); }
void physics_body_set_swept(PhysicsBody *body, bool swept) { body->body->SetBullet(swept); }

void physics_body_set_velocity(PhysicsBody *body, PhysicsVector velocity, float spin) {
  body->body->SetLinearVelocity(vector(velocity));
  body->body->SetAngularVelocity(spin);
}

void physics_body_place(PhysicsBody *body, PhysicsVector position, float angle) {
  body->body->SetTransform(vector(position), angle);
}

void physics_body_drive(PhysicsBody *body, PhysicsDrive drive) {
  body->bounceThreshold = drive.bounceThreshold;
  body->body->ApplyForceToCenter(vector(drive.force), false);
  body->body->ApplyTorque(drive.torque, false);
}

PhysicsMotion physics_body_motion(PhysicsBody *body) {
  const b2Body &b = *body->body;
  return {vector(b.GetPosition()), vector(b.GetLinearVelocity()), b.GetAngle(), b.GetAngularVelocity(), b.IsAwake()};
}

PhysicsJoint *physics_joint_create(PhysicsBody *a, PhysicsBody *b, PhysicsJointPlan plan) {
  return reinterpret_cast<PhysicsJoint *>(createJoint(a->body->GetWorld(), a, b, plan));
}

void physics_joint_destroy(PhysicsJoint *handle) {
  auto *joint = reinterpret_cast<b2Joint *>(handle);
  joint->GetBodyA()->GetWorld()->DestroyJoint(joint);
}

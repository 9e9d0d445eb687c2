// A C face for Box2D 2.4, in its own units: metres, kilograms, seconds and radians.
// Nothing is checked here. Box2D aborts on a value that it dislikes, so callers pass only finite, bounded numbers.
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct PhysicsWorld PhysicsWorld;
typedef struct PhysicsBody PhysicsBody;
typedef struct PhysicsJoint PhysicsJoint;

typedef struct {
  float x, y;
} PhysicsVector;

typedef struct {
  PhysicsVector position, velocity;
  float angle, spin;
  bool awake;
} PhysicsMotion;

// A body's origin is its centre of mass. An inertia of 0 keeps it from turning.
typedef struct {
  float mass, inertia, friction, restitution, damping, spinDamping;
  bool anchored;
} PhysicsMatter;

// What acts on a body during the next step.
typedef struct {
  PhysicsVector force;
  float torque;
  // Slower impacts do not bounce.
  float bounceThreshold;
} PhysicsDrive;

typedef enum __attribute__((enum_extensibility(closed))) {
  PhysicsJointKindRod,
  PhysicsJointKindSpring,
  PhysicsJointKindRope,
  PhysicsJointKindWeld,
  PhysicsJointKindHinge,
  PhysicsJointKindSlider,
} PhysicsJointKind;

typedef struct {
  PhysicsJointKind kind;
  PhysicsVector anchorA, anchorB, axisA;
  float length, stiffness, damping, referenceAngle, frictionTorque, lower, upper;
  bool limited, bodiesCollide;
} PhysicsJointPlan;

// The callbacks get the owners given to physics_body_set_owner, and may not call back into the world.
typedef bool (*PhysicsFilter)(void *_Nonnull ownerA, void *_Nonnull ownerB);
typedef void (*PhysicsTouch)(void *_Nonnull ownerA, void *_Nonnull ownerB, bool began, PhysicsVector point);

PhysicsWorld *_Nonnull physics_world_create(PhysicsFilter _Nonnull filter, PhysicsTouch _Nonnull touch);
// Its bodies must be destroyed first.
void physics_world_destroy(PhysicsWorld *_Nonnull world);
void physics_world_step(PhysicsWorld *_Nonnull world, float seconds);
int physics_world_contact_count(PhysicsWorld *_Nonnull world);
// How many shapes cover the point, counting no further than `most`.
int physics_world_count_shapes(PhysicsWorld *_Nonnull world, PhysicsVector point, int most);

// A new body is fixed, and is a boundary until it is given matter.
PhysicsBody *_Nonnull physics_body_create(PhysicsWorld *_Nonnull world);
void physics_body_set_owner(PhysicsBody *_Nonnull body, void *_Nonnull owner);
// Its joints must be destroyed first.
void physics_body_destroy(PhysicsBody *_Nonnull body);
// Also forgets the body's mass, so set its matter again.
void physics_body_clear_shapes(PhysicsBody *_Nonnull body);
void physics_body_add_circle(PhysicsBody *_Nonnull body, float radius);
// Three to eight distinct corners of a convex polygon, in the direction of positive angles.
void physics_body_add_polygon(PhysicsBody *_Nonnull body, const PhysicsVector *_Nonnull corners, int count, float skin);
// An edge between the middle two of four points on a line, solid from one side. The outer two keep its ends smooth.
void physics_body_add_edge(PhysicsBody *_Nonnull body, const PhysicsVector *_Nonnull points, float skin);
void physics_body_refilter(PhysicsBody *_Nonnull body);
void physics_body_set_matter(PhysicsBody *_Nonnull body, PhysicsMatter matter);
void physics_body_set_enabled(PhysicsBody *_Nonnull body, bool enabled);
void physics_body_set_awake(PhysicsBody *_Nonnull body, bool awake);
void physics_body_set_swept(PhysicsBody *_Nonnull body, bool swept);
void physics_body_set_velocity(PhysicsBody *_Nonnull body, PhysicsVector velocity, float spin);
void physics_body_place(PhysicsBody *_Nonnull body, PhysicsVector position, float angle);
void physics_body_drive(PhysicsBody *_Nonnull body, PhysicsDrive drive);
PhysicsMotion physics_body_motion(PhysicsBody *_Nonnull body);

PhysicsJoint *_Nonnull physics_joint_create(PhysicsBody *_Nonnull a, PhysicsBody *_Nonnull b, PhysicsJointPlan plan);
void physics_joint_destroy(PhysicsJoint *_Nonnull joint);

#ifdef __cplusplus
}
#endif

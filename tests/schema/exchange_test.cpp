// One end of a link has compiled classes, and the other only their schema.
#include "schema/support.hpp"
#include "support/links.hpp"

namespace waybill::test {
namespace {

struct Order : Polymorphic {
  int id = 0;
  WAYBILL_CLASS(Order, (), id);
};

struct Move : Order {
  float speed = 1.5F;
  WAYBILL_CLASS(Move, (Order), speed);
};

struct Batch : Order {
  std::vector<std::unique_ptr<Order>> orders;
  WAYBILL_CLASS(Batch, (Order), orders);
};

TEST(Exchange, PolymorphicObjectsGoBothWaysBetweenCompiledClassesAndASchema) {
  const Loaded loaded(to_json(schema_of<Order>()).value());
  Link scripted = open("tcp-listen://127.0.0.1:0", {.registry = &loaded.registry}).value();
  Link compiled = open("tcp://127.0.0.1:" + std::to_string(scripted.port())).value();

  scripted.on("Order", [&](Object order) {
    EXPECT_EQ(order.type().name(), "Batch");
    EXPECT_EQ(order.as<Order>(), nullptr);
    EXPECT_EQ(get_field<float>(order, "orders[0].speed").value(), 0.3F);
    EXPECT_TRUE(succeeds(set_field(order, "orders[1]", create_object("Move", loaded.registry).value())));
    EXPECT_TRUE(succeeds(set_field(order, "id", 8)));
    EXPECT_TRUE(succeeds(scripted.send(order)));
  });
  std::unique_ptr<Order> reply;
  compiled.on<Order>([&](std::unique_ptr<Order> order) { reply = std::move(order); });

  Batch batch;
  auto move = std::make_unique<Move>();
  move->speed = 0.3F;
  batch.orders.push_back(std::move(move));
  batch.orders.push_back(std::make_unique<Order>());
  ASSERT_TRUE(succeeds(compiled.send(batch)));
  ASSERT_TRUE(run_until({&scripted, &compiled}, [&] { return reply != nullptr; }));

  const auto& back = dynamic_cast<const Batch&>(*reply);
  EXPECT_EQ(back.id, 8);
  ASSERT_EQ(back.orders.size(), 2U);
  EXPECT_EQ(dynamic_cast<const Move&>(*back.orders[0]).speed, 0.3F);
  EXPECT_EQ(dynamic_cast<const Move&>(*back.orders[1]).speed, 1.5F);
}

}  // namespace
}  // namespace waybill::test

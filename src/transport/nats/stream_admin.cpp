#include "transport/nats/stream_admin.hpp"

#include "text/text.hpp"

namespace waybill::transport::nats {
namespace {

using Context = Owned<jsCtx, jsCtx_Destroy>;

Result<Context> make_context(const Client& client, std::chrono::milliseconds wait = std::chrono::seconds(2)) {
  jsOptions options;
  jsOptions_Init(&options);
  options.Wait = wait.count();
  jsCtx* made = nullptr;
  const natsStatus status = natsConnection_JetStream(&made, client.get(), &options);
  if (status != NATS_OK) return failure("use JetStream", status);
  return Context(made);
}

Result<void> outcome(natsStatus status, std::string_view doing) {
  if (status == NATS_OK) return {};
  if (status != NATS_NO_RESPONDERS) return failure(doing, status);
  return Error(ErrorCode::connection, concat("cannot ", doing, ": JetStream is off; start nats-server with -js"));
}

}  // namespace

Result<void> ensure_stream(const Client& client, const Settings& settings) {
  const Result<Context> context = make_context(client);
  if (!context) return context.error();
  jsStreamInfo* info = nullptr;
  natsStatus status = js_GetStreamInfo(&info, context->get(), settings.stream.c_str(), nullptr, nullptr);
  jsStreamInfo_Destroy(info);
  if (status != NATS_NOT_FOUND) return outcome(status, concat("find the stream ", settings.stream));

  const char* subject = settings.subject.c_str();
  const int suitable_replicas = client.known_servers().size() >= 3 ? 3 : 1;
  jsStreamConfig config;
  jsStreamConfig_Init(&config);
  config.Name = settings.stream.c_str();
  config.Subjects = &subject;
  config.SubjectsLen = 1;
  config.Storage = js_FileStorage;
  config.Replicas = settings.replicas != 0 ? settings.replicas : suitable_replicas;
  status = js_AddStream(nullptr, context->get(), &config, nullptr, nullptr);
  return outcome(status, concat("create the stream ", settings.stream, " with replicas=", config.Replicas));
}

Result<void> ensure_consumer(const Client& client, const Settings& settings, const std::string& name) {
  const Result<Context> context = make_context(client);
  if (!context) return context.error();
  jsConsumerInfo* found = nullptr;
  natsStatus status =
      js_GetConsumerInfo(&found, context->get(), settings.stream.c_str(), name.c_str(), nullptr, nullptr);
  if (const Owned<jsConsumerInfo, jsConsumerInfo_Destroy> info{found}) {
    const char* filter = info->Config->FilterSubject;
    if (filter == nullptr || *filter == '\0' || settings.subject == filter) return {};
    return Error(ErrorCode::invalid_argument,
                 concat("the group ", name, " reads the subject ", filter, "; choose another name for queue="));
  }
  if (status != NATS_NOT_FOUND) return outcome(status, concat("find the consumer ", name));

  jsConsumerConfig config;
  jsConsumerConfig_Init(&config);
  config.Durable = name.c_str();
  config.FilterSubject = settings.subject.c_str();
  config.DeliverPolicy = js_DeliverAll;
  config.AckPolicy = js_AckExplicit;
  config.AckWait = settings.ack_wait.count();
  config.MaxAckPending = -1;  // Each member's prefetch= bounds it.
  if (settings.queue.empty()) config.InactiveThreshold = std::chrono::nanoseconds(std::chrono::minutes(10)).count();
  status = js_AddConsumer(nullptr, context->get(), settings.stream.c_str(), &config, nullptr, nullptr);
  return outcome(status, concat("create the consumer ", name));
}

// Asking about a consumer makes the server look through its pulls.
void forget_abandoned_pulls(const Client& client, const Settings& settings, const std::string& name) {
  const Result<Context> context = make_context(client, glance * 5);
  if (!context) return;
  jsConsumerInfo* info = nullptr;
  (void)js_GetConsumerInfo(&info, context->get(), settings.stream.c_str(), name.c_str(), nullptr, nullptr);
  jsConsumerInfo_Destroy(info);
}

}  // namespace waybill::transport::nats

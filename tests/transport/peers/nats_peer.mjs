// A peer on NATS's own JavaScript client. It doubles one number over plain NATS, and one through the stream JOBS.
import { jetstream, jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";

const doubled = (message) => JSON.stringify({ Number: message.json().Number * 2 });

const connection = await connect({ servers: process.argv[2] });
const numbers = connection.subscribe("numbers", { max: 1 });
await connection.flush();
console.log("ready");
for await (const message of numbers) connection.publish("numbers", doubled(message));

const stream = jetstream(connection);
await (await jetstreamManager(connection)).consumers.add("JOBS", { durable_name: "node", ack_policy: "explicit" });
const job = await (await stream.consumers.get("JOBS", "node")).next();
await stream.publish("jobs", doubled(job));
job.ack();
await connection.drain();

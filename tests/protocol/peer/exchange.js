// Calls a Waybill link and is called by it, through npm's json-rpc-2.0. Node and the browser both run this.
const { JSONRPCClient, JSONRPCErrorException, JSONRPCServer, JSONRPCServerAndClient } = require("json-rpc-2.0");

exports.connect = (write) => {
  const server = new JSONRPCServer({ errorListener: () => {} });
  const end = new JSONRPCServerAndClient(server, new JSONRPCClient((message) => write(JSON.stringify(message))));
  end.addMethod("Subtract", ({ minuend, subtrahend }) => minuend - subtrahend);
  end.addMethod("refuse", () => {
    throw new JSONRPCErrorException("not today", 7, { until: "Monday" });
  });
  const failure = (method, params) => end.request(method, params).then(String, (error) => error.code);

  async function run() {
    const batch = await end.requestAdvanced([
      { jsonrpc: "2.0", id: "a", method: "subtract", params: [5, 1] },
      { jsonrpc: "2.0", method: "update", params: [9] },
      { jsonrpc: "2.0", id: "b", method: "get_data" },
    ]);
    const seen = [
      await end.request("subtract", { subtrahend: 23, minuend: 42 }),
      await end.request("subtract", [23, 42]),
      await failure("divide", {}),
      await failure("subtract", { minuend: "many" }),
      batch.map((answer) => answer.result),
      (await end.request("rpc.discover")).methods.length,
    ];
    end.notify("report", [JSON.stringify(seen)]);
  }
  return { run, take: (text) => end.receiveAndSend(JSON.parse(text)) };
};

// peer.js tcp PORT       runs the exchange over TCP, a message on each line
// peer.js page ADDRESS   serves a page that runs it over WebSocket
const fs = require("node:fs");
const http = require("node:http");
const net = require("node:net");
const path = require("node:path");
const readline = require("node:readline");

const [mode, target] = process.argv.slice(2);

function overTcp() {
  const socket = net.connect(Number(target), "127.0.0.1");
  const end = require("./exchange").connect((text) => void socket.write(text + "\n"));
  readline.createInterface({ input: socket }).on("line", end.take);
  end.run();
}

// The package is CommonJS, so the page gets its files and a `require` of its own.
function page() {
  const folder = path.dirname(require.resolve("json-rpc-2.0"));
  const files = { "./exchange": require.resolve("./exchange"), "json-rpc-2.0": path.join(folder, "index.js") };
  for (const name of fs.readdirSync(folder).filter((name) => name.endsWith(".js"))) {
    files["./" + path.basename(name, ".js")] = path.join(folder, name);
  }
  const modules = Object.entries(files).map(([name, file]) => `"${name}": (exports) => {\n${fs.readFileSync(file)}\n}`);
  return `<!doctype html><meta charset="utf-8"><script>
    const modules = {${modules.join(",")}}, loaded = {};
    const require = (name) => loaded[name] ?? (modules[name]((loaded[name] = {})), loaded[name]);
    const socket = new WebSocket(${JSON.stringify(target)});
    const end = require("./exchange").connect((text) => socket.send(text));
    socket.onmessage = ({ data }) => end.take(data);
    socket.onopen = end.run;
  </script>`;
}

if (mode === "tcp") {
  overTcp();
} else {
  const server = http.createServer((_, response) => response.setHeader("Content-Type", "text/html").end(page()));
  server.listen(0, "127.0.0.1", () => console.log("port " + server.address().port));
}

"""Serves a page that talks to the WebSocket address given, and frames itself as another site that does too."""
import http.server
import json
import sys

PAGE = """<!doctype html><meta charset="utf-8"><body><script>
const address = %s;
const socket = new WebSocket(address, ["robot"]);
socket.binaryType = "arraybuffer";
socket.onopen = () => socket.send(JSON.stringify({Hello: "é😀", Protocol: socket.protocol}));
socket.onmessage = ({data}) => {
  if (typeof data === "string") return socket.send("text " + JSON.parse(data).Speed);
  socket.send(new Uint8Array(data).reverse());
  socket.close(1000);
};
// The same server under another name is another site.
if (location.hostname === "127.0.0.1") {
  document.body.append(Object.assign(document.createElement("iframe"), {src: `http://foreign.test:${location.port}/`}));
}
</script>"""


class Page(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write((PAGE % json.dumps(sys.argv[1])).encode())


server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Page)
print("port", server.server_port, flush=True)
server.serve_forever()

"""`waybill call` and `recv --subscribe`, against plain sockets."""

import json

from support import Case, main, read_sized, sized


class Calling(Case):
    def exchange(self, answer, *words, options="", status=0):
        """Gives the request, and what the program printed once it had the answer."""
        server, address = self.server()
        program = self.start("call", address + options, *words)
        peer = self.accept(server)
        request = json.loads(read_sized(self.reader(peer)))
        peer.sendall(sized(json.dumps(answer(request))))
        self.ends(program, status)
        return request, program.out.text + program.err.text

    def test_it_prints_the_result(self):
        request, said = self.exchange(lambda request: {"jsonrpc": "2.0", "result": {"é": [1]}, "id": request["id"]},
                                      "Step", '{"ticks": 2}', "--quiet")
        self.assertEqual(request, {"jsonrpc": "2.0", "id": 1, "method": "Step", "params": {"ticks": 2}})
        self.assertEqual(said, '{"é":[1]}\n')

    def test_a_remote_error_is_a_failure_and_not_wrong_usage(self):
        error = {"code": -32602, "message": "Invalid params", "data": {"reason": "too \x1b[2J far", "path": "ticks"}}
        request, said = self.exchange(lambda request: {"jsonrpc": "2.0", "id": 1, "error": error}, "Reset", status=1)
        self.assertEqual(request["params"], {})
        self.assertRegex(said, r"call Reset.*ticks: too \\u001b\[2J far")

    def test_call_id_makes_it_an_ordinary_message(self):
        request, said = self.exchange(lambda request: {"now": 3, "id": request["Body"]["Id"]}, "Step", "-q",
                                      options="?call_id=Id")
        self.assertEqual(request["Type"], "Step")
        self.assertEqual(said, '{"now":3}\n')

    def test_bad_json_and_an_absent_peer_are_explained(self):
        address = self.server(listening=False)[1]
        self.assertIn("1:6", self.waybill("call", address, "Step", '{"a":}', status=1)[1])
        self.assertIn("not connected", self.waybill("call", address, "Step", "--timeout", 0.2, status=1)[1])
        self.assertIn("no peer", self.waybill("call", "tcp-listen://:0", "Step", "--timeout", 0.1, status=1)[1])

    def test_recv_subscribes_and_leaves_out_what_comes_all_the_same(self):
        server, address = self.server()
        program = self.start("recv", address, "--subscribe", "Pose", "--count", 1)
        peer = self.accept(server)
        self.assertEqual(json.loads(read_sized(self.reader(peer)))["params"], {"classes": ["Pose"]})
        peer.sendall(sized('{"Type":"Frame","Body":{}}', '{"Type":"Pose","Body":{}}'))
        self.ends(program)
        self.assertEqual(program.out.text, '{"Type":"Pose","Body":{}}\n')


if __name__ == "__main__":
    main()

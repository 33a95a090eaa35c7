"""`--tag KEY` and `tag=KEY`: messages that name their class by one of their keys."""

import json

from support import Case, main, sized

SCHEMA = json.dumps({"$defs": {
    "Move": {"type": "object", "properties": {"speed": {"type": "number", "default": 1}}},
    "Mail": {"type": "object", "properties": {"body": {"type": "object", "default": {}}}},
}})


class Tags(Case):
    def sent(self, *arguments, given, options=""):
        server, address = self.server()
        program = self.start("send", address + options, *arguments, self.file("given.json", given))
        data = self.read_all(self.accept(server))
        self.ends(program)
        self.said = program.err.text
        return data

    def refusal(self, *arguments, given):
        return self.waybill("send", "record:out.log?overwrite=1", *arguments, given=given, status=1)[1]

    def received(self, *arguments, given, count):
        program = self.start("recv", "tcp-listen://:0", "--count", count, *arguments)
        self.connect(program.port()).sendall(sized(*given))
        self.ends(program)
        self.said = program.err.text
        return program.out.text.splitlines()

    def test_send_adds_the_tag_first_and_once(self):
        given = '{"a":1.50,"b":{"op":2}} {} {"a":1,"op":"move"}'
        wanted = sized('{"op":"Move","a":1.50,"b":{"op":2}}', '{"op":"Move"}', '{"a":1,"op":"move"}')
        self.assertEqual(self.sent("--tag", "op", "--type", "Move", given=given), wanted)
        self.assertEqual(self.sent("--type", "Move", given=given, options="?tag=op"), wanted)

    def test_send_refuses_what_names_another_class(self):
        for given, cause in [('{"op":"Halt"}', 'has a tag, of the class "Halt"'), ('{"op":null}', "has a tag"),
                             ('{"Type":"Move","Body":{}}', "only --schema"), ("[{}]", "add --each")]:
            self.assertIn(cause, self.refusal("--tag", "op", "--type", "Move", given=given))

    def test_send_warns_of_a_message_with_no_tag(self):
        self.assertEqual(self.sent("--tag", "op", given='{"op":"Halt"}'), sized('{"op":"Halt"}'))
        self.assertNotIn("warning", self.said)
        self.sent("--tag", "op", given='{"a":1}')
        self.assertRegex(self.said, 'warning: .*without the tag "op"')

    def test_recv_chooses_by_the_tag(self):
        given = ['{"type":"ping"}', '{"a":1}', '{"type":"mail","body":{"a":1}}', '{"a":2,"type":"Mail"}']
        self.assertEqual(self.received("--tag", "type", "--class", "mail", given=given, count=2), given[2:])
        self.assertNotIn("Dynamic Object", self.said)

    def test_with_a_schema_the_tag_chooses_the_class(self):
        schema = ["--schema", self.file("schema.json", SCHEMA), "--tag", "type"]
        given = ['{"Speed":"2","type":"move"}', '{"type":"Halt"}', '{"type":"Mail","body":{"a":1}}']
        self.assertEqual(self.received(*schema, given=given, count=2),
                         ['{"type":"Move","speed":2}', '{"type":"Mail","body":{"a":1}}'])
        self.assertRegex(self.said, 'error: .*"Halt"')
        self.assertEqual(self.sent(*schema, "--type", "Move", given='{} {"Type":"Move","Body":{"speed":3}}'),
                         sized('{"type":"Move","speed":1}', '{"type":"Move","speed":3}'))
        self.assertIn('"Mail"', self.refusal(*schema, "--type", "Move", given='{"type":"Mail"}'))
        self.assertIn("has no tag", self.refusal(*schema, given="{}"))
        self.assertEqual(self.waybill("convert", *schema, given='[{"type":"move"}]')[0],
                         '[{"type":"Move","speed":1}]\n')

    def test_a_type_key_that_is_data_brings_no_envelope(self):
        for key in ["@type", "$type"]:
            person = {"title": "Person", "type": "object", "properties": {key: {"type": "string"}}}
            given = json.dumps({key: "Person"}, separators=(",", ":"))
            schema = self.file("person.json", json.dumps(person))
            self.assertEqual(self.waybill("convert", "--schema", schema, given=given), (given + "\n", ""))


if __name__ == "__main__":
    main()

"""`--schema` and `--type` on convert, send and recv."""

import json

from support import Case, main, sized

BLUEPRINT = {"title": "NewBlueprint", "type": "object", "properties": {
    "IntValue": {"type": "integer", "default": 0},
    "BoolValue": {"type": "boolean", "default": False},
    "StringValue": {"type": "string", "default": "ABC"},
}}
FILLED = '{"IntValue":5,"BoolValue":false,"StringValue":"ABC"}'
CLASSES = {"$defs": {
    "Gear": {"enum": ["Drive", "Park"]},
    "Sensor": {"type": "object", "properties": {"Name": {"type": "string", "default": "eye"}}},
    "Lidar": {"allOf": [{"$ref": "#/$defs/Sensor"}], "properties": {"Range": {"type": "number", "default": 30}}},
    "Shift": {"type": "object", "properties": {"Gear": {"$ref": "#/$defs/Gear", "default": "Drive"}}},
}}
LIDAR = '{"Type":"Lidar","Body":{"Name":"eye","Range":4}}'


class Schemas(Case):
    def setUp(self):
        super().setUp()
        self.file("blueprint.json", json.dumps(BLUEPRINT))
        self.file("classes.json", json.dumps(CLASSES))

    def convert(self, schema, given, *options, status=0):
        return self.waybill("convert", "--schema", schema, *options, given=given, status=status)

    def test_convert_fills_in_defaults_and_restores_spellings(self):
        self.assertEqual(self.convert("blueprint.json", '{"Intvalue":5}'), (FILLED + "\n", ""))
        self.assertEqual(self.convert("blueprint.json", '{"int_value":"5",}'.encode("utf-16"))[0], FILLED + "\n")
        self.convert("blueprint.json", '{"Intvalue":5}', "--strict", status=1)

    def test_the_class_comes_from_type_or_the_envelope(self):
        self.assertEqual(self.convert("classes.json", '{"gear":"EGear::Park"}', "--type", "Shift")[0],
                         '{"Gear":"Park"}\n')
        given = '{"Body":{"range":4},"Type":"Lidar_C"}'
        self.assertEqual(self.convert("classes.json", given)[0], LIDAR + "\n")
        self.assertEqual(self.convert("classes.json", given, "--type", "Sensor")[0], LIDAR + "\n")
        self.assertIn("Lidar", self.convert("classes.json", given, "--type", "Shift", status=1)[1])
        self.assertRegex(self.convert("classes.json", "{}", status=1)[1], "--type with one of .*Shift")
        self.assertIn('did you mean "Lidar"', self.convert("classes.json", "{}", "--type", "Lidra", status=2)[1])

    def test_rows_and_lines_are_each_read_into_the_class(self):
        self.assertEqual(self.convert("classes.json", '[{},{"gear":"park"}]', "--type", "Shift")[0],
                         '[{"Gear":"Drive"},{"Gear":"Park"}]\n')
        self.assertEqual(self.convert("classes.json", f"[{LIDAR}]")[0], f"[{LIDAR}]\n")
        self.assertEqual(self.convert("blueprint.json", '{"intValue":5}\n' * 2, "--lines")[0], f"[{FILLED},{FILLED}]\n")

    def test_the_style_of_what_is_written(self):
        for options, written in [
            (["--envelope", "always"], f'{{"Type":"NewBlueprint","Body":{FILLED}}}'),
            (["--naming", "snake"], '{"int_value":5,"bool_value":false,"string_value":"ABC"}'),
            (["--dialect", "unreal"], '{"intValue":5,"boolValue":false,"stringValue":"ABC"}'),
        ]:
            self.assertEqual(self.convert("blueprint.json", FILLED, *options)[0], written + "\n")

    def test_a_class_with_a_body_of_its_own_keeps_its_envelope(self):
        self.file("mail.json", '{"title":"Mail","properties":{"Type":{"type":"string"},"Body":{}}}')
        for given in ['{"Type":"Mail","Body":{"Type":"","Body":"hi"}}', '{"Type":"urgent","Body":{"a":1}}']:
            self.assertEqual(self.convert("mail.json", given)[0], given + "\n")
        self.file("mail.json", '{"title":"Mail","properties":{"Type":{"type":"string"},"Body":{},"Id":{}}}')
        given = '{"Type":"Mail","Body":{},"Id":3}'
        self.assertEqual(self.convert("mail.json", given)[0], given + "\n")

    def test_lines_are_the_elements_of_a_root_list_or_each_such_a_list(self):
        row = {"type": "array", "items": {"type": "integer"}}
        self.file("row.json", json.dumps(row))
        self.file("rows.json", json.dumps({"type": "array", "items": row}))
        for schema, given, written in [
            ("row.json", "1\n", "[1]"), ("row.json", "", "[]"), ("row.json", "[1]\n[2]\n", "[[1],[2]]"),
            ("rows.json", "[1]\n[2]\n", "[[1],[2]]"), ("rows.json", "[1]\n", "[[1]]"), ("rows.json", "[[1]]", "[[1]]"),
        ]:
            self.assertEqual(self.convert(schema, given, "--lines")[0], written + "\n")

    def test_a_union_has_no_wrapper_that_unreal_could_not_read(self):
        self.file("id.json", '{"title":"Player","properties":{"id":{"type":["integer","string"]}}}')
        self.assertEqual(self.convert("id.json", '{"id":76561198000000001}', "--dialect", "unreal")[0],
                         '{"id":"76561198000000001"}\n')

    def test_a_bad_value_has_its_place_a_suggestion_and_a_caret(self):
        out, err = self.convert("classes.json", '[{},\n {"Gear": "Prak"}]', "--type", "Shift", status=1)
        self.assertEqual(out, "")
        self.assertEqual(err.splitlines(), [
            'error: <stdin>:2:11: [1].Gear: "Prak" is not a Gear; did you mean "Park"?',
            '  2 |  {"Gear": "Prak"}]',
            "    |           ^"])

    def test_an_unknown_key_is_a_warning(self):
        out, err = self.convert("blueprint.json", '{"IntValue":5,"BoolVaule":true}')
        self.assertEqual(out, FILLED + "\n")
        self.assertRegex(err, r'^warning: <stdin>:1:15: .*did you mean "BoolValue"')

    def test_a_fault_in_the_schema_is_placed_in_the_schema(self):
        self.file("bad.json", '{"title":"A","properties":{\n"B":{"$ref":"#/$defs/Gone"}}}')
        self.assertRegex(self.convert("bad.json", "{}", status=1)[1], r"(?s)^error: bad.json:2:.*Gone.*\^")

    def test_send_checks_and_fills_in(self):
        server, address = self.server()
        program = self.start("send", address, "--schema", "blueprint.json", "--type", "newblueprint",
                             self.file("a.json", '{"Intvalue":5}\n{"IntValue":7.5}'))
        self.assertEqual(self.read_all(self.accept(server)), sized(f'{{"Type":"NewBlueprint","Body":{FILLED}}}'))
        self.ends(program, 1)
        self.assertIn("a.json:2:13: IntValue: ", program.err.text)

    def test_recv_checks_fills_in_and_filters_by_base_class(self):
        program = self.start("recv", "tcp-listen://:0", "--schema", "classes.json", "--type", "Lidar",
                             "--class", "Sensor", "--count", 2)
        self.connect(program.port()).sendall(sized(
            '{"Type":"Shift","Body":{}}', '{"Type":"Lidar","Body":{"Range":"far"}}',
            '{"Type":"lidar","Body":{"range":4}}', '{"name":"top"}'))
        self.ends(program)
        self.assertEqual(program.out.text, LIDAR + '\n{"Name":"top","Range":30}\n')
        self.assertRegex(program.err.text, "error: .*message 2.*Range")

    def test_a_table_may_have_no_rows(self):
        out, _ = self.waybill("convert", "--schema", "classes.json", "--type", "Lidar", given="[ ]")
        self.assertEqual(out, "[]\n")

    def test_a_sample_in_place_of_the_schema_gets_advice(self):
        self.assertIn("schema infer", self.convert(self.file("sample.json", FILLED), "{}", status=1)[1])


if __name__ == "__main__":
    main()

"""`waybill schema infer`, and reading the samples again through what it wrote."""

import json

from support import Case, main
from validator import check


def lines(samples):
    return "".join(json.dumps(sample) + "\n" for sample in samples)


def envelope(name, **body):
    return {"Type": name, "Body": body}


class Inference(Case):
    def infer(self, *samples, options=()):
        """The schema, once it has been seen to take each sample and give it back as it was."""
        self.waybill("schema", "infer", "-o", "schema.json", *options, given=lines(samples))
        schema = json.loads((self.folder / "schema.json").read_text(encoding="utf-8"))
        check(schema, samples)
        for sample in samples:
            written, warnings = self.waybill("convert", "--schema", "schema.json", given=json.dumps(sample))
            self.assertEqual((json.loads(written), warnings), (sample, ""))
        return schema

    def property_for(self, *values):
        return self.infer(*({"v": value} for value in values))["properties"]["v"]

    def test_makes_one_class_for_each_type_and_merges_its_samples(self):
        schema = self.infer(envelope("Pose", X=1, Name="a"), envelope("BP Stop/1_C"), envelope("Pose", Id=7, X=1.5))
        self.assertEqual(list(schema["$defs"]), ["Pose", "BP Stop/1_C"])
        self.assertEqual(schema["$defs"]["Pose"], {
            "type": "object",
            "properties": {"Id": {"type": "integer"}, "X": {"type": "number"}, "Name": {"type": "string"}},
            "required": ["X"]})
        check(schema, [], [envelope("Pose"), envelope("Pose", X="far"), envelope("Other")])

    def test_chooses_types_that_lose_nothing(self):
        for values, expected in [
            ((1, None), {"type": ["integer", "null"]}),
            ((1, "1", True), {"type": ["boolean", "integer", "string"]}),
            ((2**64 - 1,), {"type": "integer", "minimum": 0, "maximum": 2**64 - 1}),
            ((2**64 - 1, -1), {}),
            ((2**53 + 1, 0.5), {}),
            ((10**30,), {}),
            ((None,), {}),
            ((1, "NaN"), {"type": ["number", "string"], "pattern": "^(NaN|-?Infinity)$"}),
            (([], [[1], [0.5]]), {"type": "array", "items": {"type": "array", "items": {"type": "number"}}}),
            (({},), {"type": "object", "additionalProperties": True}),
            (({"10": 1, "11": 2},), {"type": "object", "additionalProperties": {"type": "integer"}}),
        ]:
            with self.subTest(values):
                self.assertEqual(self.property_for(*values), expected)
        self.property_for({"a": 1}, [1], "None", envelope("A", b=2))
        self.infer({"a": 1, "A": 2, "": 3, "$version": 4, "Type": "x", "_ClassName": "y"})

    def test_tells_maps_from_classes(self):
        point = {"x": 1, "y": 2}
        self.assertIn("$ref", self.property_for({"location": point, "rotation": point, "scale": point}))
        self.assertIn("additionalProperties", self.property_for({name: point for name in "abcde"}))
        self.assertIn("additionalProperties", self.property_for({"a": point}, {"b": point}, {"c": point}))
        self.assertIn("additionalProperties", self.property_for({f"user{i}": i for i in range(5000)}))

    def test_finds_shared_recursive_and_polymorphic_classes(self):
        schema = self.infer({"a": {"at": {"x": 1}}, "b": {"at": {"x": 0.5}}})
        self.assertEqual(list(schema["$defs"]), ["A", "B", "At"])
        tree = {"children": [{"children": [{"children": [{"children": []}]}]}]}
        self.assertEqual(list(self.infer(tree)["$defs"]), ["Child"])
        self.infer(envelope("Sum", left=envelope("Sum", left=envelope("One")), rest=[envelope("One"), None]))
        self.infer([{"$id": "1", **envelope("A")}, {"$ref": "1"}])

    def test_makes_one_class_for_each_value_of_a_tag(self):
        samples = [{"op": "subscribe", "topic": "/a"}, {"msg": {"op": "add", "n": 1}, "op": "publish"},
                   {"op": "subscribe", "topic": "/b", "rate": None}]
        schema = self.infer(*samples, options=["--tag", "op"])
        self.assertEqual(list(schema["$defs"]), ["subscribe", "publish", "add"])
        self.assertEqual(schema["oneOf"], [{"$ref": "#/$defs/subscribe"}, {"$ref": "#/$defs/publish"}])
        self.assertEqual(schema["$defs"]["add"]["discriminator"], {"propertyName": "op"})
        for other in [{"op": "add", "n": 1}, {"op": "stop"}, {"topic": "/a"}]:
            check(schema, [], [other])
            error = self.waybill("convert", "--schema", "schema.json", given=json.dumps(other), status=1)[1]
            self.assertRegex(error, "publish (and|or) subscribe")
        self.infer({"op": "a"}, {"op": "A", "x": [{"op": "a"}, {"op": 1}, {}, None]}, options=["--tag", "op"])
        self.infer({"op": "a"}, {"@type": "a", "op": "b"}, options=["--tag", "op"])
        self.infer({"op": "a", "n": 1}, {"$type": "a", "op": "b", "n": ""}, {"n": []}, options=["--tag", "op"])
        schema = self.infer({"all": [{"$type": "Rig.Lidar, Rig", "range": 4}, {"$type": "Rig.Sonar, Rig"}]})
        self.assertEqual(list(schema["$defs"]), ["Rig.Lidar, Rig", "Rig.Sonar, Rig"])
        self.infer({"$type": "Lidar", "twin": {"$ref": "1"}}, {"@type": "Person"}, {"name": "plain"})

    def test_a_type_beside_a_body_is_ordinary_data(self):
        mail = {"type": "mail", "body": {"a": 1}}
        self.assertEqual(list(self.infer(mail)["properties"]), ["type", "body"])
        self.infer(mail, options=["--type", "Mail"])
        self.infer({"inbox": [mail]})
        self.infer(mail, {"type": "ping"}, options=["--tag", "type"])

    def test_null_and_absent_stay_apart(self):
        self.infer({"a": 1}, {"a": None}, {})

    def test_names_what_has_no_envelope(self):
        self.assertEqual(self.infer({"a": 1})["title"], "Message")
        self.assertEqual(list(self.infer([{"a": 1}], options=["--type", "Row"])["$defs"]), ["Row"])
        written, _ = self.waybill("schema", "infer", "--type", "A", given=lines([{"a": 1}, envelope("A", b=2)]))
        self.assertEqual(sorted(json.loads(written)["$defs"]["A"]["properties"]), ["a", "b"])
        name = self.file("player_state.json", '// saved\r\n{"hp": 1,}'.encode("utf-16"))
        self.assertEqual(json.loads(self.waybill("schema", "infer", name)[0])["title"], "PlayerState")

    def test_takes_samples_that_are_nested_to_the_limit(self):
        for opening, closing in ["[", "]"], ['{"a":', "}"]:
            text = opening * 500 + "1" + closing * 500
            self.waybill("schema", "infer", "-o", "schema.json", given=text)
            self.assertEqual(self.waybill("convert", "--schema", "schema.json", given=text), (text + "\n", ""))

    def test_explains_bad_input_and_writes_nothing(self):
        name = self.file("bad.jsonl", '{"a":1}\n{"a":}\n')
        self.assertIn("bad.jsonl:2:6", self.waybill("schema", "infer", name, "-o", "out", status=1)[1])
        self.assertIn("no JSON", self.waybill("schema", "infer", "-o", "out", status=1)[1])
        self.assertIn("absent.json", self.waybill("schema", "infer", "absent.json", "-o", "out", status=1)[1])
        self.assertFalse((self.folder / "out").exists())


if __name__ == "__main__":
    main()

"""The filter language, through --filter. Expected values come from the fixtures' Java sources."""

import json

from harness import FIXTURES, SAMPLE, TineTest

TYPES = FIXTURES / "types.jfr"


class FilterTest(TineTest):
    def events(self, expression, trace=TYPES, *options):
        output = self.tine("print", "--format", "jsonl", "--filter", expression, trace, *options)
        return [json.loads(line) for line in output.stdout.split("\n") if line]

    def check(self, field, cases):
        for expression, expected in cases.items():
            with self.subTest(expression):
                found = [event["values"].get(field) for event in self.events(expression)]
                self.assertCountEqual(found, expected)

    def check_counts(self, cases):
        for expression, expected in cases.items():
            with self.subTest(expression):
                self.assertEqual(len(self.events(expression)), expected)

    def test_whole_numbers_compare_exactly(self):
        self.check("longValue", {
            "longValue = 9007199254740993": [2**53 + 1],
            "longValue = 9007199254740992": [],
            "longValue > 0.5 and longValue <= 0x22": [1, 34],
            "unsignedLong = 18446744073709551615": [-1],
            "unsignedLong > -1 and unsignedLong < 1": [0],
            "unsignedByte == 255": [-1],
            "longValue ~ ^-1$": [-1],
            "charValue = 漢": [0x6f22],
            "booleanValue = true && !(longValue > 1)": [1, -1],
        })

    def test_real_numbers(self):
        self.check("doubleValue", {
            "floatValue = 0.1": [0.1],
            "doubleValue = 0": [0, 0],
            "doubleValue >= 1e7 and doubleValue < 1e24": [1e7, 2e23],
            "floatValue < 0 and floatValue > -inf": [-1.5],
        })
        self.check_counts({"doubleValue = null": 1, "floatValue = inf": 1})

    def test_units(self):
        self.check("bytes", {
            "bytes = 1.5kB": [1536],
            "bytes = 3 GiB": [3 << 30],
            "bytes > 512m and bytes < 4g": [3 << 30],
            "bits = 192B": [1536],
            "bitRate = 1.536kbit/s": [1536],
            "byteRate = 1.5KB/s": [1536],
            "hertz = 1.536kHz": [1536],
            "floatShare = 12.5%": [1536],
            "address = 0x600": [1536],
        })
        self.check_counts({"spanMillis = 1m": 1, "spanMicros = 60ms": 1, "spanMillis = -1.5s": 1,
                           "spanMillis = 1d1h1m1s1ms": 1, "spanNanos = forever": 1,
                           "spanNanos = null": 1, "spanSeconds > 1000d": 2,
                           "stampMillis = 2023-11-14T22:13:20.123Z": 1})

    def test_text_and_quotes(self):
        self.check("kind", {
            "text = hello": ["plain"],
            "text = Hello": [],
            'text = ""': ["empty"],
            "text = null": ["null"],
            'kind = "null"': ["null"],
            "kind = 'lone high'": ["lone high"],
            r'text = "a\x00b"': ["nul"],
            r'''text = "\"a\",'b'\\c/d"''': ["punctuation"],
            r'text ~ "^\S{3}$" and kind !~ ^(lone|nul)': ["cyrillic"],
            r'text ~ "^=\d\+"': ["formula"],
            "kind < cyrillic": ["c1 escape", "combining", "controls"],
            "МИР": ["cyrillic"],
            '"1+1"': ["formula"],
        })

    def test_absent_fields_pass_only_under_not(self):
        everything = len(self.events(""))
        self.check_counts({"spelling != upper": 1, "spelling !~ upper": 1, "spelling = null": 0,
                           "not spelling = upper": everything - 1})

    def test_quoted_names_are_fields(self):
        self.check_counts({'"dur" = 2': 1, "'ts' = 1": 1, "value = 3 and Value = 4": 1})

    def test_types_by_name_and_glob(self):
        self.check("spelling", {"type = test.Case": ["mixed"], "type = CASE": ["upper"],
                                "type = test.C*": ["mixed", "upper"],
                                "type ~ (?i)case and type != Case": ["upper"]})

    def test_threads_stacks_and_members(self):
        self.check_counts({
            "type = References and thread.virtual = true": 3,
            "thread = virtual-named": 1,
            "classValue = java.lang.String[][]": 1,
            "classValue.name = java/lang/String": 1,
            "stack = TypesFixture.emitReferences": 4,
            r'stack ~ "references\(Class, Thread\)"': 9,
            r'stack ~ "main:\d+$"': 4,
            "emitreferences": 4,
        })

    def test_and_binds_tighter_than_or(self):
        self.check("kind", {"kind = wide or kind = plain and text = x": ["wide"],
                            "NOT (kind != wide AND kind != plain) AND text = hello": ["plain"]})

    def test_ts_takes_what_from_and_to_take(self):
        expected = self.events("", SAMPLE, "--from", "1.5s", "--to", "-2s", "--events", "*Park")
        self.assertTrue(expected)
        self.assertEqual(self.events("type = *Park and ts >= 1.5s and ts < -2s", SAMPLE), expected)
        moment = expected[0]["values"]["startTime"]
        for text in moment, moment[len("2000-01-01T"):].rstrip("Z"):
            self.assertIn(expected[0], self.events(f"ts = {text}", SAMPLE))

    def test_mistakes_have_a_place_and_a_remedy(self):
        for expression, place, message in [
            ("dur > 1ms and longVlue = 1", "longVlue", "did you mean longValue?"),
            ("thred ~ x", "thred", "did you mean thread?"),
            ("type = Integres", "Integres", "did you mean test.Integers?"),
            ("classValue.nmae = x", "classValue", "did you mean classValue.name?"),
            ("dur > 10MB", "10MB", "a duration such as 10ms"),
            ("ts > 90", "90", "a time such as"),
            ("flag = yes", "yes", "true or false"),
            ("text > 5", ">", "not a number"),
            ("dur > and x", "and", "expected a value"),
            ("x and (y or z", "(", "never closed"),
            ("x or y)", ")", "closes nothing"),
            ('text = "open', '"', "never closed"),
            ("thread = GC Thread", "Thread", "needs quotes"),
            ("text ~ a|*", "*", "bad pattern"),
        ]:
            with self.subTest(expression):
                result = self.tine("print", "--filter", expression, TYPES, status=2)
                first, shown, caret = result.stderr.splitlines()
                self.assertIn(message, first)
                self.assertTrue(shown[caret.index("^"):].startswith(place), result.stderr)
                self.assertEqual(result.stdout, "")

    def test_nesting_is_bounded_but_length_is_not(self):
        deep = "(" * 30000 + "x" + ")" * 30000
        self.assertIn("too deeply", self.tine("print", "--filter", deep, TYPES, status=2).stderr)
        self.check("intValue", {" or ".join(f"intValue = {n}" for n in range(2, 3000)): [34]})

    def test_a_runaway_pattern_is_an_error(self):
        result = self.tine("print", "--filter", r'text ~ "^(\d+)+\D"', TYPES, status=1)
        self.assertIn("too costly", result.stderr)

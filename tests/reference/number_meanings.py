"""What a phrase can mean under spoken-2 and spoken-3: a value, a measure, a time, a date or a sequence of digits.

A meaning comes with whether it is sure. Two that are not sure never match.
"""

from itertools import product

import regex

from .number_amounts import MINUS, POINT, Amounts, digits, mark, maybe, splits

LONGEST = 20
DASHES = "-\u2010\u2011\u2012\u2013\u2014"


class Grammar(Amounts):
    def __init__(self, language, normalize, version):
        super().__init__(language, normalize)
        self.years_apart = version > 2

    def runs_on_from_a_year(self, items, start, stop):
        """Whether a stretch begins with a year, and goes on with a larger scale word."""
        is_announced = self.has(items[start - 1], "year")
        return self.years_apart and any(
            year < scale and (1000 <= year <= 2100 if is_announced else 1900 < year < 2100 and year != 2000)
            for cut in range(start + 1, stop)
            for scale in self.word("scale", "bound-scale")(items[cut : cut + 1])
            for year in self.count(items[start:cut])
        )

    def measure(self, phrase):
        uses = self.measures.get("".join(item for item in phrase if item not in "./"), []) if phrase else []
        stray = len(phrase) > 1 and len(phrase[-1]) == 1 and len("".join(phrase[:-1])) > 3
        return [] if stray or phrase[-1:] in ((".",), ("/",)) else [(*use, use == uses[0]) for use in uses]

    def spans(self, phrase, before):
        found = set()
        joints = [(mark(DASHES + MINUS), True), (self.word("to"), False)]
        for joint, is_dash in joints + ([(self.link, False)] if self.has(before, "between") else []):
            sure = is_dash and phrase[0].isdigit()
            found |= {
                (("range", low, high), sure)
                for (low, _), _, (high, _) in splits(phrase, self.amount, joint, self.amount)
            }
        return found

    def measured(self, phrase, before, follows_amount):
        def remainder(part):
            cents = splits(part, maybe(self.link), self.count, self.word("subunit"))
            return self.and_part(part) | {count / in_one for _, count, in_one in cents if count < in_one}

        found = [(None, True, use) for use in self.measure(phrase) if follows_amount and use[1] != "counted"]
        for cut in range(1, len(phrase)):
            for (value, sure), use in product(self.amount(phrase[:cut]), self.measure(phrase[cut:])):
                special = phrase[cut - 1].isdigit() and (value == 2 or value % 1)
                is_word = self.has(phrase[0], "fraction")
                found.append((value, special or use[2] == "symbol" if use[1] == "counted" else sure or is_word, use))
            for count, (use, more) in product(self.count(phrase[:cut]), splits(phrase[cut:], self.measure, remainder)):
                found.append((count + more * self.share(phrase[cut - 1]), False, use))
            found += [
                (*span, use) for span, use in product(self.spans(phrase[:cut], before), self.measure(phrase[cut:]))
            ]
        found = [each for each in found if each[2][2] != "dual"]
        for use, _, (value, _) in splits(phrase, self.measure, maybe(mark(".")), self.amount):
            if use[1] in ("currencies", "percent") if use[2] == "symbol" else value == 1 + (use[2] == "dual"):
                found.append((value, use[2] == "symbol", use))
        for use, more in splits(phrase, self.measure, maybe(remainder)):
            if use[2] == "dual" or (more and use[2] == "name"):
                found.append((1 + (use[2] == "dual") + (more or 0), False, use))
        return found

    def measures_meant(self, phrase, before, follows_amount):
        for value, sure, (name, _, form, own) in self.measured(phrase, before, follows_amount):
            yield ("symbol", value, name), bool(sure) and form == "symbol"
            if own and form != "symbol":
                yield ("name", value, name), bool(sure)

    def minutes(self, phrase):
        def many(part):
            named = {1 + (form == "dual") for name, _, form, _ in self.measure(part) if name == "minute"}
            return named | {
                n for _, n, _ in splits(part, self.article, self.count, maybe(self.word("minute"))) if n < 60
            }

        signs = ((1, self.link), (1, self.word("past")), (-1, self.word("less", "before")))
        return {sign * count for sign, joint in signs for _, count in splits(phrase, joint, many)}

    def time(self, phrase, article, announced):
        """Minutes since midnight, each with whether it is in digits."""

        def hour(part):
            found = self.whole(part) | (self.ordinal(part, article) if article else set())
            return {value for value in found | (self.word("fraction")(part) if announced else set()) if value <= 24}

        def offset(part):
            halves = {30 + more for half, more in splits(part, self.and_part, self.minutes) if half * 2 == 1}
            return {60 * share for share in self.and_part(part)} | halves | self.minutes(part)

        found = set()
        for hours, joint, minutes in splits(phrase, digits("[0-9]{1,2}"), mark(":" + POINT), digits("[0-5][0-9]")):
            found |= {(60 * int(hours) + int(minutes), True)} if joint == ":" or announced else set()
        for hours, more in splits(phrase, hour, maybe(offset)):
            if not more or announced or not self.whole(phrase):
                time = 60 * hours + (more or 0)
                found.add((time + 720 if time < 60 and 0 < hours <= 1 else time, False))
        return found

    def times(self, phrase, article, before, after):
        for cut in range(1, len(phrase) + 1):
            announced = self.has(before, "hour") or self.has((*phrase, after)[cut], "oclock", "period")
            for time, written in self.time(phrase[:cut], article, announced):
                for _ in maybe(self.word("oclock"))(phrase[cut:]):
                    yield ("time", time, None), written and cut == len(phrase)
                    if 2 in self.word("period", "period-symbol")((after,)) and 60 <= time < 720:
                        yield ("time", time + 720, None), False
                for _, period in splits(phrase[cut:], maybe(self.word("oclock")), self.word("period", "period-symbol")):
                    yield ("time", time, period), phrase[0].isdigit() and not self.has(phrase[-1], "period")
                    if period == 2 and 60 <= time < 720:
                        yield ("time", time + 720, None), False

    def odd_year(self, phrase):
        found = {
            100 * high + low
            for high, low in splits(phrase, self.count, self.count)
            if high in (19, 20) and 9 < low < 100
        }
        for low, _, middle, _, high in splits(phrase, self.count, self.link, self.count, self.link, self.count):
            found |= {low + middle + high} if low < 100 and middle in range(100, 1000, 100) and high == 1000 else set()
        return set() if any(map(str.isdigit, phrase)) else found

    def written_date(self, phrase):
        found = regex.fullmatch(
            r"([0-9]{1,2}|[0-9]{4}) ([-/.]) ([0-9]{1,2})(?: \2 ([0-9]{1,2}|[0-9]{4}))?", " ".join(phrase)
        )
        if not found or not (found[4] or found[2] == "/"):
            return None
        day, month, year = found.group(4, 3, 1) if len(found[1]) == 4 else found.group(1, 3, 4)
        orders = [(day, month), (month, day)] if year and len(found[1]) < 4 else [(day or 0, month)]
        valid = [(int(d), int(m)) for d, m in orders if 0 < int(d) <= 31 and 0 < int(m) <= 12]
        return ("date", *valid[0], year and int(year)) if valid and len(year or "") != 1 else None

    def dates(self, phrase, article, rest):
        def day(part):
            return self.count(part) | self.ordinal(part, article) | {int(each) for each in digits("[0-9]{1,2}")(part)}

        def year(part):
            found = splits(part, maybe(mark(",،")), maybe(self.word("of")), maybe(self.word("year")), years)
            return {each[-1] for each in found if each[-1] >= 1000 or each[:3] != (None,) * 3}

        def years(part):
            return {value for value in self.count(part) | self.odd_year(part) if value <= 2100}

        if date := self.written_date(phrase):
            yield date, True
        of, month_word = maybe(self.word("of")), maybe(self.word("month-word"))
        for d, _, _, m, y in splits(phrase, day, of, month_word, self.word("month"), maybe(year)):
            yield ("date", d, m, y), False
        for d, _, named, m, y in splits(phrase, day, of, month_word, self.count, maybe(year)):
            if y or named is not None:
                yield ("date", d, m, y), False
        if self.names_month(rest):
            ordinals = {d for d, _ in splits(phrase, lambda part: self.ordinal(part, article), of)}
            yield from ((("day", d), phrase[0].isdigit()) for d in day(phrase) | ordinals if d <= 31)

    def names_month(self, rest):
        readers = maybe(self.word("of")), maybe(self.word("month-word")), self.word("month")
        return any(splits(rest[:size], *readers) for size in range(1, 6))

    def groups(self, phrase):
        """The digits of each number in a row of the longest ones, or None."""
        if not phrase:
            return []
        if phrase[0].isdigit() or phrase[0] in ("-", " (", ") ", ")"):
            size, group = 1, [phrase[0]] if phrase[0].isdigit() else []
        elif repeated := splits(phrase[:2], self.word("repeat"), self.word("number", "foreign")):
            size, group = 2, [str(repeated[0][1])] * int(repeated[0][0])
        elif foreign := self.word("foreign")(phrase[:1]) & set(range(10)):
            size, group = 1, [str(*foreign)]
        else:
            size = max((size for size in range(1, len(phrase) + 1) if self.cardinal(phrase[:size])), default=0)
            group = [str(value) for value in self.whole(phrase[:size]) if value % 1 == 0 and value < 10000]
            if not group:
                return None
        rest = self.groups(phrase[size:])
        return None if rest is None else group + rest

    def sequence(self, phrase):
        groups = self.groups(phrase) if phrase[0].isalnum() and phrase[-1].isalnum() else None
        text, written = "".join(groups or ()), not any(map(str.isalpha, phrase))
        is_telephone = text[:1] == "0" or len(text) >= 7
        if not 1 < len(text) <= 24 or (len(groups) == 1 and not written):
            return
        if len(groups) > 2 and self.written_date(phrase) and any(len(group) == 4 for group in groups):
            return
        if len(groups) == 2 and text[0] != "0" and not self.has(phrase[0], "repeat"):
            is_range = "-" in phrase and len(groups[0]) == len(groups[1])
            are_years = all(1000 <= int(group) <= 2100 for group in groups)
            if not is_telephone or is_range or are_years or any(group.endswith("00") for group in groups):
                return
        yield text, written and (len(groups) == 1 or is_telephone)

    def is_inside(self, items, start):
        """Whether an item carries on the number before it, and so begins none."""
        if not (self.has(items[start], "teen", "scale") or items[start - 1] in (",", "٬", ".")):
            return False
        earlier = [at for at in range(max(start - LONGEST, 0), start) if not self.is_weekday(items, at, start + 1)]
        counting = [self.word("number")((item,)) for item in items[max(start - 2, 0) : start]] == [{8}, {9}]
        earlier = [at for at in earlier if not self.runs_on_from_a_year(items, at, start + 1)]
        phrases = [items[at : start + 1] for at in earlier if items[start - 1] not in self.prefixes]
        return not counting and any(self.cardinal(phrase) or self.ordinal(phrase, False) for phrase in phrases)

    def is_weekday(self, items, start, stop):
        if not (self.has(items[start], "weekday") and items[start - 1].endswith(("ال", "لل"))):
            return False
        is_ordinary = self.word("ordinary")(items[start - 1 : stop]) and not self.has(items[start - 2], "hour")
        is_in_date = self.names_month(items[stop:]) and min(self.whole(items[start:stop]), default=0) < 20
        return bool(is_ordinary or is_in_date or self.has(items[start - 2], "day"))

    def meanings(self, items, start, stop):
        """Each meaning of a stretch, whether it is sure, and whether the article before it is kept."""
        phrase, rest = items[start:stop], items[stop:]
        prefix = items[start - 1] if items[start - 1] in self.prefixes else ""
        before, article = items[start - 1 - bool(prefix)], prefix.endswith(("ال", "لل"))
        counts_something = any(use[2] == "name" for use in self.measure(rest[:1])) or self.has(before, "hour")
        is_ordinary = self.word("ordinary")((prefix, *phrase)) and not counts_something
        is_no_number = (
            is_ordinary or self.is_weekday(items, start, stop) or self.runs_on_from_a_year(items, start, stop)
        )
        if is_no_number or self.is_inside(items, start):
            return
        for value, is_plain in self.amount(phrase):
            is_fraction = self.has(phrase[0], "fraction")
            sure = (
                is_plain or (is_fraction and (prefix[:1] == "و" or bool(self.measure(rest[:1]))))
            ) and not self.word("doubtful")(phrase)
            yield ("value", value), sure, not is_fraction
            if phrase[0] == MINUS or (phrase[0].isdigit() and mark(DASHES)((before,))):
                yield ("dashed", abs(value)), True, True
            if phrase[0] == MINUS and before.isdigit():
                yield ("value", -value), True, True
        for _, value in splits(phrase, self.word("plus"), self.cardinal):
            yield from [(("plus", value), True, True), (("value", value), True, True)][: 1 + (phrase[0] == "+")]
        yield from ((("numeral", int(text)), True, True) for text in digits("0|[1-9][0-9]*")(phrase))
        is_rough = not self.has(before, "year") and any(
            0 <= low - high <= 10 for high, low in splits(phrase, self.count, self.count)
        )
        years = set() if is_rough else self.odd_year(phrase)
        yield from ((("numeral", value), False, True) for value in years | self.word("foreign")(phrase))
        dotted = splits(phrase, digits("[1-9][0-9]{0,2}"), mark(POINT), digits("000"))
        yield from ((("value", 1000 * int(thousands)), True, True) for thousands, _, _ in dotted)
        yield from (
            (("value", int(year)), True, True) for year, _ in splits(phrase, digits("1...|20..|2100"), self.word("era"))
        )
        yield from ((("ratio", pair), joint == "/", True) for pair, joint in self.ratio(phrase))
        for value in self.ordinal(phrase, article):
            yield from ((("numeral", value), False, keeps) for keeps in (True, False) if article)
            yield from ((("ordinal", value, gender), False, False) for gender in (1, 2))
        for value, gender in splits(phrase, self.cardinal, self.word("ending")):
            yield ("ordinal", value, gender), phrase[-2].isdigit(), False
        for hours, _, minutes in splits(phrase, digits("[0-9]{1,2}"), mark(":" + POINT), digits("[0-5][0-9]")):
            yield ("clock face", int(hours), minutes), True, True
        follows_amount = not prefix and any(self.amount(items[at:start]) for at in range(max(start - 3, 0), start))
        yield from (
            (*each, True)
            for each in (*self.measures_meant(phrase, before, follows_amount), *self.spans(phrase, before))
        )
        yield from (
            (*each, False)
            for each in (*self.times(phrase, article, before, rest[0]), *self.dates(phrase, article, rest))
        )
        signed = self.has(phrase[0], "plus") and len(phrase) > 1
        if not self.is_inside(items, stop):
            yield from ((("digits", signed, text), sure, True) for text, sure in self.sequence(phrase[signed:]))

import { describe, expect, test } from "@jest/globals";
import { DateTime } from "luxon";
import fc from "fast-check";
import { parseBoolean } from "../../src/import/values/parse-boolean.js";
import { parseNumber } from "../../src/import/values/parse-number.js";
import { parseDate, parseTime } from "../../src/import/values/parse-time.js";
import { InvalidField } from "../../src/runtime/validation.js";

const time = (text, spelling = {}) => new Date(parseTime("t", text, spelling)).toISOString();
const instants = fc.integer({ min: Date.UTC(1981, 0), max: Date.UTC(2037, 0) });
const zones = fc.constantFrom("Europe/Paris", "America/Sao_Paulo", "Australia/Lord_Howe", "Asia/Kathmandu");

describe("times", () => {
  test.each([
    "2024-01-31T14:05:00Z",
    "2024-01-31 14:05",
    "2024-01-31t14:05:00z",
    "2024-01-31T19:35:00+05:30",
    "2024-01-31T09:05:00-0500",
    "2024-01-31 15:05:00+01",
    "2024-01-31 14:05:00.000000 UTC",
    "2024-01-31 15:05:00 +0100 UTC",
    "20240131T140500Z",
    "2024-W05-3T14:05Z",
    "2024/1/31 14:05",
    "31/01/2024 14:05",
    "31.01.2024, 14:05:00",
    "1/31/2024 2:05 PM",
    "31 Jan 2024, 14:05",
    "31-Jan-24 14:05",
    "January 31st, 2024 at 2:05 p.m.",
    "Wed, 31 Jan 2024 14:05:00 GMT",
    "1706709900",
    "1706709900.0",
    "1706709900000",
    "1.7067099e9",
  ])("%s is five past two on 31 January 2024", (text) => {
    expect(time(text)).toBe("2024-01-31T14:05:00.000Z");
  });

  test.each([
    ["2023-02-29T00:00:00Z", "a day that the calendar lacks"],
    ["2024-01-31T25:00:00Z", "an hour that the clock lacks"],
    ["2024-01-31 14:05 CST", "a zone's abbreviation, which several zones share"],
    ["45322.58", "a spreadsheet's count of days"],
    ["202401311405", "digits that would be a Unix time in 1976"],
    ["1706709900000000", "microseconds"],
    ["1.70671E+12", "a number that a spreadsheet rounded"],
    ["14:05", "no day"],
  ])("%s is refused: %s", (text) => {
    expect(() => time(text)).toThrow(InvalidField);
  });

  test("a fraction of a second is cut to milliseconds, however long it is", () => {
    const fractions = [".5", ".05", ".1239", ".999999999"].map((digits) =>
      time(`2024-01-31 14:05:00${digits}+00`).slice(19),
    );
    expect(fractions).toEqual([".500Z", ".050Z", ".123Z", ".999Z"]);
  });

  test("12 AM is midnight and 12 PM is noon", () => {
    expect(["1/31/2024 12:05 AM", "1/31/2024 12:05 PM"].map((text) => time(text).slice(11, 16))).toEqual([
      "00:05",
      "12:05",
    ]);
  });

  test("a date with two readings is refused with the option that settles it", () => {
    expect(() => time("03/04/2026")).toThrow("expected --date-order dmy or --date-order mdy");
    expect(parseDate("d", "03/04/2026", { dateOrder: "dmy" })).toBe("2026-04-03");
    expect(parseDate("d", "03/04/26", { dateOrder: "mdy" })).toBe("2026-03-04");
    expect(parseDate("d", "04/04/2026", {})).toBe("2026-04-04");
  });

  test("a date keeps its day whatever the offset after it", () => {
    expect(parseDate("d", "2026-03-02T00:30:00+02:00", { timezone: "Asia/Tokyo" })).toBe("2026-03-02");
  });

  test("the hour that the clocks repeat needs a choice, and the one that they skip is refused", () => {
    const paris = { timezone: "Europe/Paris" };
    expect(() => time("2024-10-27 02:30:00", paris)).toThrow(
      "--repeated-hour first or --repeated-hour second",
    );
    expect(time("2024-10-27 02:30:00", { ...paris, repeatedHour: "first" })).toBe("2024-10-27T00:30:00.000Z");
    expect(time("2024-10-27 02:30:00", { ...paris, repeatedHour: "second" })).toBe(
      "2024-10-27T01:30:00.000Z",
    );
    expect(() => time("2024-03-31 02:30:00", paris)).toThrow("did not skip");
  });

  test("any instant that Luxon writes in any zone reads back, with its offset or without", () => {
    const property = fc.property(instants, zones, (instant, timezone) => {
      const local = DateTime.fromMillis(instant, { zone: timezone });
      for (const text of [
        local.toISO(),
        local.toISO({ format: "basic" }),
        local.toSQL(),
        String(instant),
        (instant / 1000).toFixed(3),
      ])
        expect(parseTime("t", text, { timezone: "Asia/Tokyo" })).toBe(instant);
      for (const format of ["yyyy-MM-dd HH:mm:ss.SSS", "d/M/yyyy h:mm:ss.SSS a"]) {
        const text = local.toFormat(format, { locale: "en-US" });
        const readings = ["first", "second"].map((repeatedHour) =>
          parseTime("t", text, { timezone, repeatedHour, dateOrder: "dmy" }),
        );
        expect(readings).toContain(instant);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe("numbers", () => {
  test.each(["1234.5", "1234,5", "1,234.5", "1.234,5", "1\u00a0234,5", "1'234.5", "1.2345E+03", "+1234.50"])(
    "%s is 1234.5",
    (text) => {
      expect(parseNumber("n", text, {}, false)).toBe(1234.5);
    },
  );

  test("a mark before three digits is refused unless something says which it is", () => {
    expect(() => parseNumber("n", "1,234", {}, true)).toThrow("--decimal point or --decimal comma");
    expect(() => parseNumber("n", "1.234", {}, false)).toThrow("--decimal point or --decimal comma");
    expect(parseNumber("n", "1.234", {}, true)).toBe(1.234);
    expect(parseNumber("n", "1.234", { decimal: "comma" }, true)).toBe(1234);
    expect(parseNumber("n", "0,234", {}, false)).toBe(0.234);
    expect(parseNumber("n", "3.000E+03", {}, false)).toBe(3000);
  });

  test.each(["3:20", "0x10", "Infinity", "1e999", "1,23,4", "12 ms", ".", "-"])("%s is refused", (text) => {
    expect(() => parseNumber("n", text, {}, true)).toThrow(InvalidField);
  });

  test("any number that Intl writes for a locale reads back", () => {
    const locales = fc.constantFrom(
      ["en-US", "point"],
      ["de-CH", "point"],
      ["de-DE", "comma"],
      ["fr-FR", "comma"],
    );
    const property = fc.property(fc.integer(), locales, (thousandths, [locale, decimal]) => {
      const text = (thousandths / 1000).toLocaleString(locale);
      expect(parseNumber("n", text, { decimal }, false)).toBe(thousandths / 1000);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

test("truth values are read as programs and spreadsheets write them", () => {
  const read = (texts) => texts.split(" ").map((text) => parseBoolean("b", text));
  expect(read("TRUE True 1 1.0 t yes WAHR")).toEqual(Array(7).fill(true));
  expect(read("FALSE False 0 0,0 f no FAUX")).toEqual(Array(7).fill(false));
  expect(() => read("2")).toThrow('b is "2"; expected true or false');
});

test("any text gives a value or an error that names the field", () => {
  const texts = fc.string({
    unit: fc.constantFrom(..."00112239-/.,: TZ+eW", "Jan", "2024", "pm"),
    maxLength: 14,
  });
  const property = fc.property(texts, (text) => {
    for (const parse of [parseTime, parseNumber, (...given) => Date.parse(parseDate(...given))]) {
      let value = 0;
      try {
        value = parse("field", text, { timezone: "Europe/Paris" }, true);
      } catch (error) {
        expect(error.message).toMatch(/^field is /);
      }
      expect(Number.isFinite(value)).toBe(true);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

import { expect, test } from "vitest";
import { lines, literal, logTicks, wrapped } from "./layout";

test("a name cannot become a link or a template in a chart", () => {
  expect(literal('<a href="x">&amp;%{x}')).toBe('&lt;a href="x"&gt;&amp;amp;%&#123;x}');
  expect(lines("<b>", "", "c")).toBe("&lt;b&gt;<br>c");
  expect(wrapped("one <i> three", 8)).toBe("one &lt;i&gt;<br>three");
});

test("a word that is too long for a line is split, and a usual one is not", () => {
  expect(wrapped(`to ${"x".repeat(45)}`, 20)).toBe(
    `to<br>${"x".repeat(20)}<br>${"x".repeat(20)}<br>xxxxx`,
  );
  expect(wrapped("new signatures", 6)).toBe("new<br>signatures");
});

test("a log axis gets as fine a series of ticks as there is room for", () => {
  expect(logTicks(0.7, 6, 7)).toEqual([0.7, 1, 1.5, 2, 3, 5]);
  expect(logTicks(0.7, 30, 7)).toEqual([1, 2, 5, 10, 20]);
  expect(logTicks(0.5, 20_000, 7)).toEqual([1, 10, 100, 1000, 10_000]);
  expect(logTicks(0.001, 20_000, 4)).toEqual([0.001, 0.1, 10, 1000]);
});

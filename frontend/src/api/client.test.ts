import { expect, test } from "vitest";
import { everyItem, result } from "./client";

const answer = (status: number) => new Response(null, { status });

test("a proxy's error page and a dead server are both explained", async () => {
  const page = Promise.resolve({ error: "<html>", response: answer(413) });
  await expect(result(page)).rejects.toThrow("status 413. Gzip the file");
  await expect(result(Promise.reject(new TypeError()))).rejects.toThrow("cannot be reached");
});

test("a list is followed to its last page", async () => {
  const items = await everyItem(async ({ cursor }) => ({
    data: cursor ? { items: [3], next_cursor: null } : { items: [1, 2], next_cursor: "2" },
    response: answer(200),
  }));
  expect(items).toEqual([1, 2, 3]);
});

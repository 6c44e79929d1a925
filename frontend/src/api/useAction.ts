import { type MutateOptions, type UseMutationOptions, useMutation } from "@tanstack/react-query";
import { useRef } from "react";

/**
 * A request that changes something. `run` does nothing while an earlier run is under way, because
 * a second key press can arrive before React has disabled the button. `retry` repeats the last run.
 */
export function useAction<Data, Input = void>(options: UseMutationOptions<Data, Error, Input>) {
  const underWay = useRef(false);
  const last = useRef<() => void>(undefined);
  const mutation = useMutation({
    ...options,
    onSettled: () => {
      underWay.current = false;
    },
  });
  /** The callbacks in `whileShown` are skipped if the user has gone to another page meanwhile. */
  const run = (input: Input, whileShown?: MutateOptions<Data, Error, Input>) => {
    if (underWay.current) return;
    underWay.current = true;
    last.current = () => run(input, whileShown);
    mutation.mutate(input, whileShown);
  };
  const { data, error, isPending, variables, reset } = mutation;
  return { data, error, isPending, variables, reset, run, retry: () => last.current?.() };
}

/** A key for the Idempotency-Key header. `crypto.randomUUID` is missing on plain HTTP. */
export function newRequestKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

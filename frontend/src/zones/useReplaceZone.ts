import { useQueryClient } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import type { Zone } from "../api/types";
import { useAction } from "../api/useAction";
import { deleteZone } from "../api/zones";
import { heldCaptures } from "../shell/remembered";

/** Makes a second attempt at a refused zone. The new zone takes over its page and its capture. */
export function useReplaceZone(refused: Zone, add: () => Promise<Zone>) {
  const navigate = useNavigate();
  const queries = useQueryClient();
  return useAction({
    mutationFn: async () => {
      const { id } = await add();
      const files = heldCaptures.get(refused.id);
      if (files) heldCaptures.set(id, files);
      await navigate({ to: "/zones/$zoneId", params: { zoneId: id }, search: true, replace: true });
      await deleteZone(refused.id);
      queries.removeQueries({ type: "inactive" });
    },
  });
}

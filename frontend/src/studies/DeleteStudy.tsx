import { useNavigate } from "@tanstack/react-router";
import { api, result } from "../api/client";
import { ofStudy, studyName } from "../api/studies";
import type { Study } from "../api/types";
import { Confirm } from "../ui/Confirm";

export function DeleteStudy({ study, compact }: { study: Study; compact?: boolean }) {
  const navigate = useNavigate();
  return (
    <Confirm
      compact={compact}
      verb="Delete"
      subject={`the study “${studyName(study)}”`}
      consequence="Its results and its links go with it; the zone stays. This cannot be undone."
      action={() => result(api.DELETE("/api/v1/studies/{study_id}", ofStudy(study.id)))}
      leave={compact ? undefined : () => navigate({ to: "/studies", replace: true })}
    />
  );
}

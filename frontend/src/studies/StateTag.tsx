import { Tag } from "../ui/Tag";
import { Aside } from "../ui/Text";
import { conditionOf, type StudyFacts } from "./condition";

export function StateTag({ study }: { study: StudyFacts }) {
  const { word, tone, detail } = conditionOf(study);
  return (
    <>
      <Tag tone={tone}>{word}</Tag>
      {detail && <Aside>{detail}</Aside>}
    </>
  );
}

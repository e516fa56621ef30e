import type { VNode } from "preact";
import type { Overview } from "../../../app/overview.ts";
import { Badge, Heading } from "../parts/layout.tsx";
import { Problems } from "../parts/notice.tsx";
import { isDisputed, isPending, isUnmanaged, rowsWith } from "../words.ts";
import { Conflicts } from "./conflicts.tsx";
import { Doctor } from "./doctor.tsx";
import { History, SetAside } from "./history.tsx";
import { PendingChanges } from "./pending.tsx";
import { Unmanaged } from "./unmanaged.tsx";

export function ReviewView({ overview, section }: { overview: Overview; section?: string }): VNode {
  const { profile } = overview;
  const [pending, disputed, unmanaged] = [isPending, isDisputed, isUnmanaged].map((test) =>
    rowsWith(overview, test).length
  );
  const sections: [name: string, title: string, number: number, content: () => VNode][] = [
    ["pending", "Pending", pending, () => <PendingChanges overview={overview} scope={{ profile }} />],
    ["conflicts", "Conflicts", disputed, () => <Conflicts overview={overview} scope={{ profile }} />],
    ["import", "Import", unmanaged, () => <Unmanaged overview={overview} />],
    ["history", "History", 0, () => <History />],
    ["set-aside", "Set aside", 0, () => <SetAside profile={profile} />],
    ["doctor", "Doctor", 0, () => <Doctor profile={profile} />],
  ];
  const [current, , , content] = sections.find(([name]) => name === section) ?? sections[0];
  return (
    <>
      <Heading title="Review" hint="What a sync would do, what needs a decision, and how to take things back." />
      <Problems problems={overview.problems} />
      <div class="review">
        <nav aria-label="Review">
          {sections.map(([name, title, number]) => (
            <a key={name} href={`#/review/${name}`} aria-current={name === current ? "page" : undefined}>
              {title}
              <Badge number={number} />
            </a>
          ))}
        </nav>
        {content()}
      </div>
    </>
  );
}

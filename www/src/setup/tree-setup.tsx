import { useMemo } from "preact/hooks";
import { LABELS } from "../settings.js";
import { changeSettings } from "../store.js";
import { LEARNERS } from "../tables/train.js";
import { Check, Choice, NumberField, Select } from "../ui/fields.js";
import { useAsync } from "../ui/use-async.js";
import { bind, columnOptions, MoreSettings, type SetupProps } from "./controls.js";
import { holdsClasses, typeOf } from "./fit.js";
import { columnFor, OutcomeQuestion, type Role, RoleQuestion } from "./questions.js";
import { suggest } from "./suggest.js";

const ROLES: Role[] = ["group", "time"];

export function TreeSetup({ frame, settings }: SetupProps) {
  const { learner, target, task } = settings;
  const { value: found } = useAsync((signal) => suggest(frame, signal), [frame]);
  const hasClasses = useMemo(() => holdsClasses(settings, frame), [frame, target, task]);
  const suggested = (role: Role): string[] =>
    found?.[role].filter((name) => name !== target && typeOf(frame, name)) ?? [];
  const question = (role: Role) => (
    <RoleQuestion key={role} {...{ role, frame, settings }} suggested={suggested(role)} />
  );
  const [asked, folded] = [true, false].map((wanted) =>
    ROLES.filter((role) => suggested(role).length > 0 === wanted),
  );
  const [isNumber, hasRate, hasLeaves] = [
    typeOf(frame, target) === "number",
    learner !== "forest",
    learner !== "gam",
  ];
  const values = [
    settings.rounds,
    settings.seed,
    hasRate && settings.learningRate,
    hasLeaves && settings.leaves,
    hasLeaves && settings.minLeafRows,
    hasLeaves && hasClasses && settings.balanced,
    isNumber && task !== "auto",
    ...folded.map((role) => columnFor(role, settings, frame)),
  ];
  return (
    <>
      <Select
        label={LABELS.target}
        options={columnOptions(frame, ["number", "category"], target)}
        value={target}
        onChange={(name) => changeSettings({ target: name, task: "auto", positive: undefined })}
      />
      {hasClasses && <OutcomeQuestion frame={frame} settings={settings} />}
      {asked.map(question)}
      <Choice
        label="Learner"
        options={[
          ["boosted", "Boosted"],
          ["forest", "Forest"],
          ["gam", "GAM"],
        ]}
        {...bind(settings, "learner")}
      />
      <p class="note">{LEARNERS[learner].about}</p>
      <MoreSettings values={values}>
        <div class="pairs">
          <NumberField label={hasRate ? LABELS.rounds : LABELS.trees} {...bind(settings, "rounds")} />
          {hasRate && (
            <NumberField
              label={LABELS.learningRate}
              min={0.0001}
              max={1}
              fractional
              {...bind(settings, "learningRate")}
            />
          )}
          {hasLeaves && <NumberField label={LABELS.leaves} min={2} {...bind(settings, "leaves")} />}
          {hasLeaves && <NumberField label={LABELS.minLeafRows} {...bind(settings, "minLeafRows")} />}
          <NumberField label={LABELS.seed} placeholder="0" min={0} {...bind(settings, "seed")} />
          {isNumber && (
            <Select
              label={LABELS.task}
              options={["auto", ["classification", "classes"], ["regression", "amounts"]]}
              {...bind(settings, "task")}
            />
          )}
        </div>
        {hasLeaves && hasClasses && <Check label={LABELS.classWeight} {...bind(settings, "balanced")} />}
        {folded.map(question)}
      </MoreSettings>
    </>
  );
}

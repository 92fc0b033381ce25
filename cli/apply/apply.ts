import type { Skillgate } from "../../sdk/client.js";
import { readText } from "../input/file.js";
import { note } from "../output/print.js";
import { readDeclaration } from "./declaration.js";
import { executeSteps } from "./execute.js";
import { placeText, Refusal } from "./faults.js";
import { readFolders } from "./folders.js";
import { planApply } from "./plan.js";
import { readState } from "./read-state.js";
import type { Plan } from "./steps.js";

export interface ApplyFlags {
  dryRun?: boolean;
  prune?: boolean;
}

const FAULTS_SHOWN = 50;

export async function applyFile(client: Skillgate, file: string, { dryRun, prune = false }: ApplyFlags): Promise<Plan> {
  try {
    const plan = await planFile(client, file, prune);
    if (!dryRun) plan.warnings.push(...(await executeSteps(client, plan.steps)));
    return plan;
  } catch (error) {
    const faults = error instanceof Refusal ? error.faults.slice(0, FAULTS_SHOWN) : [];
    for (const fault of faults) note(`${placeText(fault)}: ${fault.message}`);
    throw error;
  }
}

async function planFile(client: Skillgate, file: string, prune: boolean): Promise<Plan> {
  const declaration = readDeclaration(file, await readText(file));
  const { skills, warnings } = await readFolders(file, declaration.skills ?? []);
  const wanted = { ...declaration, skills: declaration.skills && skills };
  const plan = planApply(wanted, await readState(client, wanted, prune), prune);
  return { ...plan, warnings: [...warnings, ...plan.warnings] };
}

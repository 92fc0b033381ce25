export { type FunctionResult, type FunctionSkill, functionSkillNamed } from "./registry.js";

export default function TaskForm(_: { skillId?: string }): null {
  return null;
}

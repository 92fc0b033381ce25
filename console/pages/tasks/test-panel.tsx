export default function TaskTest(_: { skillId: string }): null {
  return null;
}

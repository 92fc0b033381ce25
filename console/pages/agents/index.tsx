export default function Agents(): null {
  return null;
}

export default function Audit(): null {
  return null;
}

export default function Skills(): null {
  return null;
}

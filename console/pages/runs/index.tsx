export default function Runs(): null {
  return null;
}

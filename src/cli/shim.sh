# Sends job submissions through warpbeam, and everything else straight to the real program.

real=
while IFS= read -r candidate; do
  if [[ ! -e ${candidate%/*}/$marker ]]; then
    real=$candidate
    break
  fi
done < <(type -aP "$program")
if [[ -z $real ]]; then
  echo "warpbeam: the real $program is not on PATH" >&2
  exit 127
fi

words=("$@")
while [[ ${words[0]-} == --* ]]; do
  case ${words[0]} in
    --config | --loglevel) words=("${words[@]:2}") ;;
    *) words=("${words[@]:1}") ;;
  esac
done

# Inside a warpbeam job, the command has had its turn already.
if [[ ${words[0]-} == "$subcommand" && -z ${WARPBEAM_TAG-} ]]; then
  exec "${warpbeam[@]}" submit --wait -- "$real" "$@"
fi
exec "$real" "$@"

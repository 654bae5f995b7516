#!/usr/bin/env bash
# A quick stand-in for `hadoop`, for the stand-in YARN in stand-in-yarn.ts. Its file system is the local one.
#   hadoop jar JAR NAME [seconds=S] [fail] [fail-if=PATH] [exit=N] [untagged] [output=DIR] [--out=DIR] [cat] [say=TEXT]

if [[ $1 == fs ]]; then
  verb=$2 status=0
  shift 2
  while [[ $1 == -* ]]; do shift; done
  [[ $verb == -mv ]] && exec mv "$@"
  [[ $verb == -rm ]] && exec rm -rf "$@"
  for path; do
    if [[ -e $path ]]; then echo "0  0  $path"; else echo "${verb#-}: \`$path': No such file or directory" >&2 && status=1; fi
  done
  exit $status
fi
[[ $1 == jar ]] || { echo "stand-in hadoop $*" && exit; }

name=$3 seconds=0.1 result=SUCCEEDED tag=$WARPBEAM_TAG status=
echo "$name" >>"$(dirname "$0")/starts"
for word in "${@:4}"; do
  case $word in
    seconds=*) seconds=${word#*=} ;;
    fail) result=FAILED ;;
    fail-if=*) [[ -e ${word#*=} ]] && result=FAILED ;;
    exit=*) status=${word#*=} ;;
    untagged) tag= ;;
    output=*) mkdir "${word#*=}" || exit 1 ;;
    --out=*) mkdir -p "${word#*=}" ;;
    cat) cat ;;
    say=*) echo "${word#*=}" >&2 ;;
  esac
done

yarn=$(<"$(dirname "$0")/address")
id=$(curl -sf --noproxy '*' -G "$yarn/stand-in/submit" --data-urlencode "name=$name" -d "tag=$tag&seconds=$seconds&result=$result") || exit 1
echo "INFO impl.YarnClientImpl: Submitted application $id" >&2
[[ $(curl -sf --noproxy '*' "$yarn/stand-in/wait?id=$id") == SUCCEEDED ]]
exit "${status:-$?}"

# Surrounds the stand-in's bisheng, which is "$1 $2", with what the real one does as it links.
python=$1 compiler=$2
shift 2
case " $* " in *" -ltorch_npu "*) exec "$python" "$(dirname "$0")/torch_compiler.py" "$@" ;; esac
# The real one adds the runtime by itself. The macro lets a test hide lines from the device.
"$python" "$compiler" "$@" -DSTAND_IN "-L$ASCEND_HOME_PATH/lib64" -lacl_rt || exit
case " $* " in *" -lgraph_base "*) exit 0 ;; esac
output=a.out
while [ $# -gt 0 ]; do
  [ "$1" = -o ] && output=$2
  shift
done
# Our headers define it inline. CANN's only declare it.
if nm -C "$output" | grep -q ' ge::Shape::'; then
  rm "$output"
  echo "ld.lld: error: undefined symbol: ge::Shape::Shape()" >&2
  exit 1
fi

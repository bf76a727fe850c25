# shellcheck shell=bash
# The stages of `./run test`. `run` reads this file, and lends it the functions that install
# packages and configure a build. A failure is counted, and the checks after it still run.

# The stage NAME is the function stage_NAME. A tier's first stage keeps a core busy for minutes, so
# it runs in the background, where it fills the time that the others spend waiting.
readonly QUICK_TIER=(lint unit blackbox web)
readonly LONG_TIER=(calibration long_blackbox long_web tsan slurm install)

readonly TEST_PACKAGES=(
    black clang-format clang-tidy flake8 mypy shellcheck shfmt
    bcftools gemma gemma-doc plink2 python3-numpy python3-scipy time
    python3-pytest python3-pytest-timeout python3-pytest-xdist
    binutils fakeroot git openssl procps python3-jsonschema python3-requests systemd
    fonts-liberation python3-networkx python3-pil
    chromium fish mandoc zsh
)
readonly SLURM_SERVICES=(munge slurmctld slurmd) # each is also its package's name
readonly WEB_TOOLS=tests/web
readonly THREADED_UNIT_SUITES=(engine request service store)
readonly -A SANITIZERS=(["build-asan"]="address,undefined" ["build-tsan"]=thread)
readonly REPORTS=$PWD/build-reports
readonly TALLY=$REPORTS/tally.tsv # for each check: passed, failed, skipped, and its name

# Installing.

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# install_unstarted PACKAGE...: each has a service of its name, which is neither started nor enabled.
install_unstarted() {
    local package new=()
    for package; do
        is_installed "$package" || new+=("$package")
    done
    ((${#new[@]})) || return 0
    if [[ -d /run/systemd/system ]]; then # else no init is there to start them
        as_root systemctl mask --runtime --quiet "${new[@]}" || return
    fi
    install_missing "${new[@]}" || return
    as_root systemctl unmask --runtime --quiet "${new[@]}"
    as_root systemctl disable --quiet "${new[@]}"
}

# unpack_missing PACKAGE PROGRAM: for a server, which installing would start on every address.
unpack_missing() {
    PATH=$PATH:/usr/sbin:build-tools/usr/bin:build-tools/usr/sbin command -v "$2" >/dev/null && return
    mkdir -p build-tools
    (cd build-tools && apt-get -q download "$1" >&2 && dpkg-deb --extract "$1"_*.deb .) ||
        echo "run: some tests need $2; install it, or run apt-get update and try again" >&2
}

# Debian's npm conflicts with a Node.js from elsewhere, which brings its own.
install_node_tools() {
    command -v npm >/dev/null || install_missing nodejs npm
    [[ $WEB_TOOLS/node_modules/.package-lock.json -nt $WEB_TOOLS/package-lock.json ]] ||
        npm --prefix "$WEB_TOOLS" ci --ignore-scripts --no-audit --no-fund >&2
}

# Counting. The counts are kept in a file, so that a stage in the background can add to them.

# tally PASSED FAILED SKIPPED NAME
tally() {
    printf '%s\t%s\t%s\t%s\n' "$@" >>"$TALLY"
}

# check NAME COMMAND...: counts as one test.
check() {
    say "$1"
    if "${@:2}"; then
        tally 1 0 0 "$1"
    else
        tally 0 1 0 "$1"
        return 1
    fi
}

# check_suite NAME JUNIT_REPORT COMMAND...: counts each test in the report that the command writes.
# A command that fails, or runs no test, counts as a failure even if its report shows none.
check_suite() {
    local name=$1 report=$2 status=0 passed failed skipped
    say "$name"
    rm -f "$report"
    "${@:3}" || status=$?
    read -r passed failed skipped < <("$PYTHON" tests/tools/count_junit.py "$report" || echo 0 0 0)
    if ((failed == 0 && (status != 0 || passed + skipped == 0))); then
        failed=1
    fi
    tally "$passed" "$failed" "$skipped" "$name"
}

print_total() {
    echo
    awk -F '\t' '
        { passed += $1; failed += $2; skipped += $3 }
        $2 { print "failed: " $4 }
        END { printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped; exit failed > 0 }
    ' "$TALLY"
}

# Building. The folder build/ has the release build, and the keys of SANITIZERS have the others.

compile() {
    local options=(--buildtype=release)
    if [[ ${SANITIZERS[$1]:-} ]]; then
        # Another build type would override -Doptimization whenever the folder is configured again.
        options=(--buildtype=plain -Db_sanitize="${SANITIZERS[$1]}"
            -Dc_args='-O1 -g1 -fno-sanitize-recover=all')
    fi
    configure "$1" "${options[@]}" -Dwerror=true && ninja -C "$1"
}

declare -A build_status=()

# need_build FOLDER: compiles it at the first call, and says at each whether that worked.
need_build() {
    if [[ -z ${build_status[$1]:-} ]]; then
        build_status[$1]=0
        check "compiling in $1" compile "$1" || build_status[$1]=1
    fi
    return "${build_status[$1]}"
}

# Running tests.

# The line that is left out is the leak checker's own, when a test kills a process that it is
# looking at.
has_no_findings() {
    local findings
    findings=$(find "$1" -type f -exec cat {} +) || return
    ! printf %s "$findings" | grep -v 'Unable to get registers from thread'
}

# with_build FOLDER COMMAND...: runs one of the functions *_tests, which find the build in `folder`
# and start their programs through `launcher`. A sanitizer's findings go to files, since no test may
# be reading the standard error of a daemon.
with_build() {
    local folder=$1 launcher=(env OPENBLAS_NUM_THREADS=1 LOCINET_BUILD="$1") findings options
    need_build "$1" || return
    if [[ -z ${SANITIZERS[$1]:-} ]]; then
        "${@:2}"
        return
    fi
    findings=$(mktemp -d "$REPORTS/findings-XXXX")
    options="log_path='$findings/report':halt_on_error=1:allocator_may_return_null=1"
    launcher+=(G_SLICE=always-malloc ASAN_OPTIONS="$options" TSAN_OPTIONS="$options"
        UBSAN_OPTIONS="$options:print_stacktrace=1")
    # GCC 12's sanitizers cannot start under the wide address randomization of newer kernels.
    if setarch -R true 2>/dev/null; then
        launcher+=(setarch -R)
    fi
    "${@:2}"
    check "sanitizer findings of $stage in $1" has_no_findings "$findings"
}

# unit_tests [MESON ARGUMENT...]
unit_tests() {
    check_suite "unit tests in $folder" "$folder/meson-logs/testlog.junit.xml" \
        "${launcher[@]}" meson test -C "$folder" --print-errorlogs "$@"
}

# python_tests PYTEST_ARGUMENT...
python_tests() {
    local report=$REPORTS/$stage-$folder.xml
    check_suite "$stage tests in $folder" "$report" \
        "${launcher[@]}" "$PYTHON" -m pytest --quiet --junitxml="$report" "$@"
}

# blackbox_tests MARKER_EXPRESSION: tests/pyproject.toml explains the markers.
blackbox_tests() {
    python_tests -n $(($(nproc) + 1)) -m "$1" tests/blackbox
}

# browser_tests FILE...: colors in a failure's message would make the report invalid XML.
browser_tests() {
    local report=$REPORTS/$stage.xml
    check_suite "$stage tests" "$report" env FORCE_COLOR=0 node --test --test-concurrency="$(nproc)" \
        --test-reporter=spec --test-reporter-destination=stdout \
        --test-reporter=junit --test-reporter-destination="$report" "$@"
}

# The quick tier.

# own_files FIND_ARGUMENT...: leaves out what npm has installed.
own_files() {
    find "$@" | grep -v /node_modules/
}

tidy() {
    # The largest files go first, so that no core is left alone with one at the end.
    find src tests -name '*.c' -printf '%s %p\n' | sort -rn | cut -d' ' -f2- |
        xargs -n1 -P"$(nproc)" clang-tidy -p build --quiet --extra-arg=-fno-caret-diagnostics
}

stage_lint() {
    local c_files shell_files python_files python_tools
    mapfile -t c_files < <(own_files include src tests -name '*.[ch]')
    mapfile -t shell_files < <(own_files run .ci/run docs etc src tests -name run -o -name '*.sh' -o -name '*.bash')
    mapfile -t python_files < <(own_files tests -name '*.py')
    mapfile -t python_tools < <(own_files tests -name '*.py' ! -name 'test_*' ! -path '*/blackbox/*')
    check clang-format clang-format --dry-run --Werror "${c_files[@]}"
    check shellcheck shellcheck "${shell_files[@]}"
    check shfmt shfmt --indent 4 --diff "${shell_files[@]}"
    check black "$PYTHON" -m black --config tests/pyproject.toml --check --diff --quiet "${python_files[@]}"
    check flake8 "$PYTHON" -m flake8 tests
    check mypy "$PYTHON" -m mypy --config-file tests/pyproject.toml "${python_tools[@]}"
    check clang-tidy tidy
}

stage_unit() {
    with_build build unit_tests
    with_build build-asan unit_tests
}

demo_finds_what_was_planted() {
    local shown gene _
    shown=$(./run demo) || return
    while read -r _ gene _; do
        grep -E "^ +1 +$gene .* true$" <<<"$shown" || return
    done < <(tail --quiet -n +2 "$EXAMPLE/planted_gwas.tsv" "$EXAMPLE/planted.tsv")
}

stage_blackbox() {
    with_build build-asan blackbox_tests "not long and not release_only"
    with_build build blackbox_tests "not long and (release_only or numerical)"
    check demo demo_finds_what_was_planted
}

stage_web() {
    local tool
    for tool in eslint tsc prettier; do
        check "$tool" npm --prefix "$WEB_TOOLS" run --silent "$tool"
    done
    browser_tests "$WEB_TOOLS"/*.test.js
}

# The long tier.

stage_calibration() {
    with_build build python_tests -n "$(nproc)" -rA tests/calibration
}

stage_long_blackbox() {
    install_missing r-base-core r-cran-httr r-cran-jsonlite
    with_build build-asan blackbox_tests "long and not release_only"
    with_build build blackbox_tests long
}

stage_long_web() {
    install_missing firefox-esr libreoffice-calc-nogui
    browser_tests "$WEB_TOOLS"/long/*.test.js
}

stage_tsan() {
    with_build build-tsan unit_tests "${THREADED_UNIT_SUITES[@]/#/--suite=}"
    with_build build-tsan blackbox_tests threads
}

# The cluster has its own network, mounts, host name and processes, and ends with pytest.
slurm_tests() {
    local launcher=(as_root unshare --net --mount-proc --uts --pid --kill-child
        env PYTHONDONTWRITEBYTECODE=1 "${launcher[@]}")
    python_tests -p no:cacheprovider tests/slurm
}

stage_slurm() {
    check "installing Slurm" install_unstarted "${SLURM_SERVICES[@]}" || return
    install_missing iproute2 slurm-client
    with_build build-asan slurm_tests
}

stage_install() {
    install_missing "${PACKAGING_PACKAGES[@]}"
    with_build build python_tests tests/install
}

# Running stages.

run_stage() {
    local stage=$1 began=$SECONDS
    "stage_$stage" || true
    say "The stage $stage took $((SECONDS - began)) s"
}

# run_tier NAME BACKGROUND_STAGE STAGE...: the output of the stage in the background comes last.
run_tier() {
    local began=$SECONDS log=$REPORTS/$2.log background stage
    (
        renice -n 5 -p "$BASHPID" >/dev/null || true # it fails where the priority is lower already
        run_stage "$2"
    ) >"$log" 2>&1 &
    background=$!
    for stage in "${@:3}"; do
        run_stage "$stage"
    done
    wait "$background" || tally 0 1 0 "the stage $2, which ended early"
    cat "$log"
    say "The $1 tier took $((SECONDS - began)) s"
}

# run_tests [TIER OR STAGE...]
run_tests() {
    local name
    for name; do
        [[ " quick long ${QUICK_TIER[*]} ${LONG_TIER[*]} " == *" $name "* ]] ||
            die "there is no tier or stage '$name'; the tier quick has ${QUICK_TIER[*]}," \
                "and the tier long has ${LONG_TIER[*]}"
    done
    install_missing "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
    install_node_tools
    unpack_missing nginx nginx
    unpack_missing prometheus promtool
    rm -rf "$REPORTS" && mkdir "$REPORTS"
    if need_build build; then
        for name in "${@:-quick}"; do
            case $name in
            quick) run_tier quick "${QUICK_TIER[@]}" ;;
            long) run_tier long "${LONG_TIER[@]}" ;;
            *) run_stage "$name" ;;
            esac
        done
    fi
    print_total
}

# Bash completion for laminactl. The program itself knows the commands, and asks the daemon for layers and properties.
_laminactl() {
  local words
  # COMP_WORDS splits at "=", so the line is split again here.
  read -ra words <<<"${COMP_LINE:0:COMP_POINT}"
  [[ ${COMP_LINE:COMP_POINT-1:1} == " " ]] && words+=("")
  mapfile -t COMPREPLY < <("${words[0]}" complete -- "${words[@]:1}" 2>/dev/null)
  [[ ${COMPREPLY[0]-} == *= ]] && compopt -o nospace 2>/dev/null
  return 0
}
complete -o default -F _laminactl laminactl

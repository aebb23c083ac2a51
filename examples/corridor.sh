# A corridor of five tiles, with a reward at its right end: animat open --env 'sh examples/corridor.sh'
read -r greeting
echo '{"name":"corridor","observation_space":{"type":"Discrete","n":5},"action_space":{"type":"Discrete","n":2,"names":["left","right"]}}'
while read -r request; do
    case $request in
        *reset*) at=0; echo '{"observation":0}'; continue ;;
        '{"step":0}') at=$((at > 0 ? at - 1 : 0)) ;;
        '{"step":1}') at=$((at + 1)) ;;
    esac
    if [ "$at" = 4 ]; then
        echo '{"observation":4,"reward":1,"terminated":true}'
    else
        echo "{\"observation\":$at,\"reward\":0,\"terminated\":false}"
    fi
done

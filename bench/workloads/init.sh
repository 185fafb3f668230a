#!/bin/sh
# The first process of a test kernel. It works the kernel's files, pipes, memory, processes and
# sockets, and prints a checksum of the results between two readings of the clock.
/bin/busybox --install -s /bin
mount -t proc proc /proc
mount -t devtmpfs devtmpfs /dev
mount -t tmpfs tmpfs /tmp
ip link set lo up
cd /tmp || exit

clock() { echo "workload clock $(grep -m1 '^now at' /proc/timer_list)"; }

work() {
  httpd -p 8080 -h /tmp
  for round in $(seq 12); do
    mkdir "tree$round"
    for file in $(seq 40); do seq "$file" 300 >"tree$round/$file"; done
    tar -cf - "tree$round" | tar -xOf - | wc -c
    dd if=/dev/zero of=blob bs=512 count=4000 2>/dev/null
    wget -qO- http://127.0.0.1:8080/blob | wc -c
    find /proc/sys/kernel /proc/sys/vm -type f | wc -l
    rm -r "tree$round" blob
  done
}

clock
work >results
clock
echo "workload checksum $(md5sum <results) $(wc -l <results)"
reboot -f

// A sandbox that starts real servers on loopback, and ends them with the test.
#pragma once

#include <netinet/in.h>

#include <format>

#include "tests/support/sandbox.h"

namespace mlwrap {

class ServerSandbox : public Sandbox {
 protected:
  void TearDown() override {
    ok(R"(for state in "$MLWRAP_DIR"-*; do MLWRAP_DIR=$state mlwrap daemon stop; done)");
    for (const auto& [port, process] : servers_) kill(-process, SIGKILL);
    Sandbox::TearDown();
  }

  static int free_port() {
    const Descriptor probe(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    socklen_t size = sizeof address;
    EXPECT_EQ(bind(probe.get(), reinterpret_cast<sockaddr*>(&address), size), 0);
    getsockname(probe.get(), reinterpret_cast<sockaddr*>(&address), &size);
    return ntohs(address.sin_port);
  }

  // Returns once the command listens on the port.
  void serve(int port, const std::string& command) {
    servers_[port] = std::stoi(ok(std::format(
        "setsid {} >>../servers.log 2>&1 & echo $!\n"
        "for i in $(seq 500); do (: </dev/tcp/127.0.0.1/{}) 2>/dev/null && exit; sleep 0.01; done\n"
        "cat ../servers.log; false",
        command, port)));
  }

  void signal_server(int port, int number) { kill(-servers_.at(port), number); }

  // Makes it the remote, and $REDIS its client.
  int start_redis(const std::string& options = "", int port = free_port()) {
    serve(port, std::format("redis-server --bind 127.0.0.1 --port {} --save '' {}", port, options));
    set("MLWRAP_REMOTE", std::format("redis://127.0.0.1:{}", port));
    set("REDIS", std::format("redis-cli -p {}", port));
    return port;
  }

  // It keeps its values in ../web, and is the remote.
  int start_nginx(const std::string& directives = "", const std::string& scheme = "http") {
    const int port = free_port();
    std::string temporaries;
    for (const char* kind : {"client_body", "fastcgi", "proxy", "scgi", "uwsgi"})
      temporaries += std::format("{}_temp_path {}/web; ", kind, root_);
    write("../nginx.conf",
          std::format("daemon off; master_process off; pid nginx.pid; user root; events {{}}\n"
                      "http {{ access_log access.log; {} server {{ listen 127.0.0.1:{} {};\n"
                      "root web; dav_methods PUT; client_max_body_size 0; {} }} }}",
                      temporaries, port, scheme == "https" ? "ssl" : "", directives));
    serve(port, std::format("nginx -e stderr -p {} -c nginx.conf", root_));
    set("MLWRAP_REMOTE", std::format("{}://127.0.0.1:{}", scheme, port));
    return port;
  }

  // From now on, commands have the state folder of that name.
  void move_to(const std::string& machine) {
    ok("mlwrap daemon stop");
    set("MLWRAP_DIR", root_ + "/state-" + machine);
  }

 private:
  std::map<int, pid_t> servers_;
};

}  // namespace mlwrap

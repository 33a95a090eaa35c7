#include <waybill/core/error.hpp>

int main() { return waybill::Error("no").in("scene.json").message() == "scene.json: no" ? 0 : 1; }

// The least that a server accepts as a module.
extern "C" int RedisModule_OnLoad(void* context, void* /*arguments*/, int /*count*/) {
    using SetAttributes = void (*)(void*, const char*, int, int);
    using GetApi = int (*)(const char*, SetAttributes*);
    SetAttributes set = nullptr;
    (*static_cast<GetApi*>(context))("RedisModule_SetModuleAttribs", &set);
    set(context, "empty", 1, 1);
    return 0;
}

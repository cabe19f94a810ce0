#include "core/layout/presets.h"

#include <array>

namespace tidemark {

std::span<const Preset> presets() {
    static constexpr std::array all{
        Preset{"Fragment cache", "frag:{version}:{key}"},
        Preset{"Fragment cache, hash-tagged", "frag:{{version}}:{key}"},
        Preset{"Django", ":{version:int}:{key}"},
        Preset{"Django with KEY_PREFIX", "shop:{version:int}:{key}"},
        Preset{"Rails", "views/{version:hex}/{key}"},
        Preset{"Laravel", "shop-{version:hex}-{key}"},
        Preset{"Spring", "app-{version:semver}-{key}"},
        Preset{"ASP.NET", "Shop_{version:semver}_{key}"},
        Preset{"Drupal", "drupal.redis.{version}..SITE:{key}", "*:flood:*"},
        Preset{"Magento", "zc:k:{version:hex3}_{key}\nzc:ti:{version:hex3}_{key}"},
        Preset{"Nextcloud", "{version:hex32}/{key}"},
        Preset{"Next.js", "next:{version:21}{key}"},
        Preset{"GitLab", "cache:gitlab:{key}:{version:hex11}"},
        Preset{"Dated", "markup/{version}/{key}"},
    };
    return all;
}

} // namespace tidemark

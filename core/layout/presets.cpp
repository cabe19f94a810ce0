#include "core/layout/presets.h"

#include <array>

#include <QtGlobal>

namespace tidemark {

std::span<const Preset> presets() {
    static constexpr std::array all{
        Preset{QT_TRANSLATE_NOOP("Tidemark", "Fragment cache"), "frag:{version}:{key}"},
        Preset{QT_TRANSLATE_NOOP("Tidemark", "Fragment cache, hash-tagged"), "frag:{{version}}:{key}"},
        Preset{"Django", ":{version:int}:{key}"},
        Preset{QT_TRANSLATE_NOOP("Tidemark", "Django with KEY_PREFIX"), "shop:{version:int}:{key}"},
        Preset{"Rails", "views/{version:hex}/{key}"},
        Preset{"Laravel", "shop-{version:hex}-{key}"},
        Preset{"Spring", "app-{version:semver}-{key}"},
        Preset{"ASP.NET", "Shop_{version:semver}_{key}"},
        Preset{"Drupal", "drupal.redis.{version}..SITE:{key}", "*:flood:*"},
        Preset{"Magento", "zc:k:{version:hex3}_{key}\nzc:ti:{version:hex3}_{key}"},
        Preset{"Nextcloud", "{version:hex32}/{key}"},
        Preset{"Next.js", "next:{version:21}{key}"},
        Preset{"GitLab", "cache:gitlab:{key}:{version:hex11}"},
        Preset{QT_TRANSLATE_NOOP("Tidemark", "Dated"), "markup/{version}/{key}"},
    };
    return all;
}

} // namespace tidemark
